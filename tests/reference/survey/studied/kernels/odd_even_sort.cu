// Sorts runs of 32 keys by exchanging neighbours.
__global__ void in_shared(int* keys) {
  __shared__ int run[256];
  int t = threadIdx.x;
  int* mine = keys + blockIdx.x * 256;
  run[t] = mine[t];
  run[t + 128] = mine[t + 128];
  __syncthreads();
  for (int phase = 0; phase < 32; ++phase) {
    int left = 2 * t + phase % 2;
    if (left % 32 != 31 && run[left] > run[left + 1]) {
      int larger = run[left];
      run[left] = run[left + 1];
      run[left + 1] = larger;
    }
    __syncthreads();
  }
  mine[t] = run[t];
  mine[t + 128] = run[t + 128];
}

__global__ void by_shuffles(int* keys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, key = keys[i];
  for (int phase = 0; phase < 32; ++phase) {
    bool left = lane % 2 == phase % 2;
    int other = __shfl_sync(~0u, key, left ? min(lane + 1, 31) : max(lane - 1, 0));
    key = left ? min(key, other) : max(key, other);
  }
  keys[i] = key;
}
