__global__ void bytes(const unsigned char* a, unsigned char* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = 0.21f * a[3 * i] + 0.71f * a[3 * i + 1] + 0.07f * a[3 * i + 2];
}
__global__ void words(const uchar4* a, unsigned char* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  uchar4 p = a[i];
  b[i] = (54 * p.x + 183 * p.y + 19 * p.z) >> 8;
}
