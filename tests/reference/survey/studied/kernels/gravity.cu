__global__ void direct(const float4* stars, float* depth, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < count; ++k) {
    float4 s = stars[k];
    sum += s.w * rsqrtf(1 + (s.x - i % 64) * (s.x - i % 64) + (s.y - i / 64) * (s.y - i / 64) + s.z * s.z);
  }
  depth[i] = sum;
}

__global__ void staged(const float4* stars, float* depth, int count) {
  __shared__ float4 kept[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < count; first += 128) {
    __syncthreads();
    kept[threadIdx.x] = stars[first + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 128; ++k) {
      float4 s = kept[k];
      sum += s.w * rsqrtf(1 + (s.x - i % 64) * (s.x - i % 64) + (s.y - i / 64) * (s.y - i / 64) + s.z * s.z);
    }
  }
  depth[i] = sum;
}
