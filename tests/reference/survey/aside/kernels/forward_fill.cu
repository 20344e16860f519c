// A missing reading (zero) takes the last known value of its row.
__global__ void thread_row(const int* in, int* out, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int last = 0;
  for (int t = i * length; t < (i + 1) * length; ++t) {
    if (in[t] != 0) last = in[t];
    out[t] = last;
  }
}

__global__ void block_scan(const int* in, int* out, int length) {
  extern __shared__ int known[];
  int t = threadIdx.x, v = in[blockIdx.x * length + t];
  for (int d = 1; d < length; d *= 2) {
    known[t] = v;
    __syncthreads();
    if (v == 0 && t >= d) v = known[t - d];
    __syncthreads();
  }
  out[blockIdx.x * length + t] = v;
}

__global__ void warp_ballot(const int* in, int* out, int length) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  int last = 0;
  for (int t = lane; t < length; t += 32) {
    int v = in[row * length + t];
    unsigned before = __ballot_sync(~0u, v != 0) & (~0u >> (31 - lane));
    v = __shfl_sync(~0u, v, before ? 31 - __clz(before) : 0);
    if (!before) v = last;
    out[row * length + t] = v;
    last = __shfl_sync(~0u, v, 31);
  }
}
