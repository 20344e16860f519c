__global__ void gathering(const float2* a, float2* b, int bits) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = a[__brev(i) >> (32 - bits)];
}

__global__ void scattering(const float2* a, float2* b, int bits) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[__brev(i) >> (32 - bits)] = a[i];
}
