__global__ void count(const unsigned char* buffer, long size, unsigned* counts) {
  long i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) atomicAdd(&counts[buffer[i]], 1);
}
