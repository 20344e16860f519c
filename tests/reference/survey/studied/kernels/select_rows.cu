// Copies out the row number and the amount of every sale within a range of days.
__global__ void atomic_each(const short* day, const double* amount, int* rows, double* out, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && day[i] >= 90 && day[i] < 181) {
    int slot = atomicAdd(count, 1);
    rows[slot] = i;
    out[slot] = amount[i];
  }
}

__global__ void atomic_warp(const short* day, const double* amount, int* rows, double* out, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool wanted = i < n && day[i] >= 90 && day[i] < 181;
  unsigned votes = __ballot_sync(~0u, wanted);
  if (!wanted) return;
  int lane = threadIdx.x % 32, leader = __ffs(votes) - 1, slot = 0;
  if (lane == leader) slot = atomicAdd(count, __popc(votes));
  slot = __shfl_sync(votes, slot, leader) + __popc(votes & ((1u << lane) - 1));
  rows[slot] = i;
  out[slot] = amount[i];
}

__global__ void atomic_block(const short* day, const double* amount, int* rows, double* out, int* count, int n) {
  __shared__ int offsets[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  bool wanted = i < n && day[i] >= 90 && day[i] < 181;
  unsigned votes = __ballot_sync(~0u, wanted);
  if (lane == 0) offsets[warp] = __popc(votes);
  __syncthreads();
  if (warp == 0) {
    int own = offsets[lane], sum = own;
    for (int step = 1; step < 32; step *= 2) {
      int below = __shfl_up_sync(~0u, sum, step);
      if (lane >= step) sum += below;
    }
    int base = lane == 31 ? atomicAdd(count, sum) : 0;
    offsets[lane] = __shfl_sync(~0u, base, 31) + sum - own;
  }
  __syncthreads();
  if (!wanted) return;
  int slot = offsets[warp] + __popc(votes & ((1u << lane) - 1));
  rows[slot] = i;
  out[slot] = amount[i];
}
