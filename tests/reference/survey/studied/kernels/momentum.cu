struct Weight {
  float value, speed;
};

__global__ void in_pairs(Weight* w, const float* slope, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  w[i].speed = 0.5f * w[i].speed + slope[i];
  w[i].value -= 0.25f * w[i].speed;
}

__global__ void apart(float* w, const float* slope, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  w[n + i] = 0.5f * w[n + i] + slope[i];
  w[i] -= 0.25f * w[n + i];
}
