// Each ballot counts, in its district, for its first choice who is still standing.
__global__ void straight_to_total(const int* ballots, const int* dropped, int* votes, int n, int district_size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int rank = 0; rank < 4; rank++) {
    int choice = ballots[i * 4 + rank];
    if (choice == 0) break;
    if (!dropped[choice]) {
      atomicAdd(&votes[i / district_size * 12 + choice], 1);
      return;
    }
  }
  atomicAdd(&votes[i / district_size * 12], 1);
}

__global__ void grouped_in_warp(const uchar4* ballots, const int* dropped, int* votes, int n, int district_size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;
  unsigned out = __ballot_sync(~0u, lane < 12 && dropped[lane]), active = __ballot_sync(~0u, i < n);
  if (i >= n) return;
  uchar4 b = ballots[i];
  int choice = !(out >> b.x & 1) ? b.x : !(out >> b.y & 1) ? b.y : !(out >> b.z & 1) ? b.z : out >> b.w & 1 ? 0 : b.w;
  int slot = i / district_size * 12 + choice;
  unsigned same = __match_any_sync(active, slot);
  if (lane == __ffs(same) - 1) atomicAdd(&votes[slot], __popc(same));
}
