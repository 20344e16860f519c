// How far the text reads the same in both directions around each letter, up to 16.
__device__ int reach(const char* centre) {
  int r = 0;
  while (r < 16 && centre[-r - 1] == centre[r + 1]) ++r;
  return r;
}

__global__ void direct(const char* text, unsigned char* radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  radius[i] = reach(text + 16 + i);
}

__global__ void staged(const char* text, unsigned char* radius) {
  __shared__ int words[256 + 8];
  for (int k = threadIdx.x; k < 256 + 8; k += blockDim.x) words[k] = ((const int*)text)[blockIdx.x * 256 + k];
  __syncthreads();
  for (int k = threadIdx.x; k < 1024; k += blockDim.x) radius[blockIdx.x * 1024 + k] = reach((char*)words + 16 + k);
}
