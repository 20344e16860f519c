// An exclusive scan of each 512 counts.
__global__ void up_and_down(const int* counts, int* offsets) {
  __shared__ int s[512];
  int t = threadIdx.x, base = blockIdx.x * 512;
  s[t] = counts[base + t];
  s[t + 256] = counts[base + t + 256];
  for (int step = 1; step < 512; step *= 2) {
    __syncthreads();
    int at = (t + 1) * 2 * step - 1;
    if (at < 512) s[at] += s[at - step];
  }
  if (t == 0) s[511] = 0;
  for (int step = 256; step > 0; step /= 2) {
    __syncthreads();
    int at = (t + 1) * 2 * step - 1;
    if (at < 512) {
      int left = s[at - step];
      s[at - step] = s[at];
      s[at] += left;
    }
  }
  __syncthreads();
  offsets[base + t] = s[t];
  offsets[base + t + 256] = s[t + 256];
}

__global__ void fours(const int4* counts, int4* offsets) {
  __shared__ int of_warp[4];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int4 c = counts[i];
  int own = c.x + c.y + c.z + c.w, sum = own;
  for (int step = 1; step < 32; step *= 2) {
    int before = __shfl_up_sync(~0u, sum, step);
    if (lane >= step) sum += before;
  }
  if (lane == 31) of_warp[warp] = sum;
  __syncthreads();
  sum -= own;
  for (int w = 0; w < warp; ++w) sum += of_warp[w];
  offsets[i] = make_int4(sum, sum + c.x, sum + c.x + c.y, sum + own - c.w);
}
