// Counts the characters of a text, that is, the bytes that do not continue one.
__global__ void block_votes(const unsigned char* text, unsigned long long* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int starts = __syncthreads_count(i < n && (text[i] & 0xc0) != 0x80);
  if (threadIdx.x == 0) atomicAdd(total, starts);
}

__global__ void words(const unsigned long long* text, unsigned long long* total, int n) {
  int starts = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned long long word = text[i];
    starts += 8 - __popcll(word & ~(word << 1) & 0x8080808080808080ull);
  }
  starts = __reduce_add_sync(~0u, starts);
  if (threadIdx.x % 32 == 0) atomicAdd(total, starts);
}
