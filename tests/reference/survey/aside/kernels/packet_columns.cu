// Records of seven big-endian words become seven native columns.
__device__ unsigned swapped(unsigned word) { return __byte_perm(word, 0, 0x0123); }

__global__ void thread_record(const unsigned* records, unsigned* columns, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int f = 0; f < 7; ++f) columns[f * n + i] = swapped(records[7 * i + f]);
}

__global__ void thread_word(const unsigned* records, unsigned* columns, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  columns[i % 7 * n + i / 7] = swapped(records[i]);
}

__global__ void staged(const uint4* records, unsigned* columns, int n) {
  __shared__ uint4 tile[7 * 64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = threadIdx.x; k < 7 * 64; k += 256) tile[k] = records[blockIdx.x * 7 * 64 + k];
  __syncthreads();
  const unsigned* own = (const unsigned*)tile + 7 * threadIdx.x;
  for (int f = 0; f < 7; ++f) columns[f * n + i] = swapped(own[f]);
}
