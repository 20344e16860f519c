// Power of complex antenna samples summed with the weights of each beam
__device__ void add_product(float2& s, float2 w, float2 v) {
  s.x += w.x * v.x + w.y * v.y;
  s.y += w.x * v.y - w.y * v.x;
}

__global__ void direct(const float2* weights, const float2* samples, float* power, int antennas, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 s = {0, 0};
  for (int k = 0; k < antennas; ++k) add_product(s, weights[blockIdx.y * antennas + k], samples[k * n + i]);
  power[blockIdx.y * n + i] = s.x * s.x + s.y * s.y;
}

__global__ void eight_beams(const float2* weights, const float2* samples, float* power, int antennas, int n) {
  extern __shared__ float2 w[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int e = threadIdx.x; e < 8 * antennas; e += blockDim.x) w[e] = weights[blockIdx.y * 8 * antennas + e];
  __syncthreads();
  float2 s[8] = {};
  for (int k = 0; k < antennas; ++k) {
    float2 v = samples[k * n + i];
    for (int b = 0; b < 8; ++b) add_product(s[b], w[b * antennas + k], v);
  }
  for (int b = 0; b < 8; ++b) power[(blockIdx.y * 8 + b) * n + i] = s[b].x * s[b].x + s[b].y * s[b].y;
}
