// Turns interleaved RGB bytes into three planes of floats.
__global__ void per_value(const unsigned char* rgb, float* planes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  planes[i % 3 * n + i / 3] = rgb[i] / 255.0f;
}

__global__ void per_pixel(const unsigned char* rgb, float* planes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 0; c < 3; ++c) planes[c * n + i] = rgb[3 * i + c] / 255.0f;
}

__global__ void staged(const unsigned* rgb, float4* planes, int n) {
  __shared__ unsigned words[3 * 64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = threadIdx.x; k < 3 * 64; k += 64) words[k] = rgb[blockIdx.x * 3 * 64 + k];
  __syncthreads();
  const unsigned char* p = (const unsigned char*)words + 12 * threadIdx.x;
  const float scale = 1 / 255.0f;
  for (int c = 0; c < 3; ++c)
    planes[c * (n / 4) + i] = make_float4(p[c] * scale, p[c + 3] * scale, p[c + 6] * scale, p[c + 9] * scale);
}
