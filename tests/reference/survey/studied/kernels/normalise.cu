__global__ void in_threes(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = v[3 * i], y = v[3 * i + 1], z = v[3 * i + 2], length = sqrtf(x * x + y * y + z * z);
  v[3 * i] = x / length;
  v[3 * i + 1] = y / length;
  v[3 * i + 2] = z / length;
}

__global__ void in_planes(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = v[i], y = v[n + i], z = v[2 * n + i], length = sqrtf(x * x + y * y + z * z);
  v[i] = x / length;
  v[n + i] = y / length;
  v[2 * n + i] = z / length;
}
