// Pages of 512 short differences become 64-bit times
__global__ void doubling(const unsigned short* gaps, const long long* starts, long long* times) {
  __shared__ int sums[2][512];
  int t = threadIdx.x, side = 0;
  sums[0][t] = gaps[blockIdx.x * 512 + t];
  __syncthreads();
  for (int d = 1; d < 512; d *= 2, side ^= 1) {
    sums[side ^ 1][t] = sums[side][t] + (t >= d ? sums[side][t - d] : 0);
    __syncthreads();
  }
  times[blockIdx.x * 512 + t] = starts[blockIdx.x] + sums[side][t];
}

__global__ void up_and_down(const unsigned short* gaps, const long long* starts, long long* times) {
  __shared__ int sums[512];
  int t = threadIdx.x;
  for (int e = t; e < 512; e += 256) sums[e] = gaps[blockIdx.x * 512 + e];
  for (int d = 1; d < 512; d *= 2) {
    __syncthreads();
    int at = (t + 1) * 2 * d - 1;
    if (at < 512) sums[at] += sums[at - d];
  }
  for (int d = 128; d > 0; d /= 2) {
    __syncthreads();
    int at = (t + 1) * 2 * d - 1;
    if (at + d < 512) sums[at + d] += sums[at];
  }
  __syncthreads();
  for (int e = t; e < 512; e += 256) times[blockIdx.x * 512 + e] = starts[blockIdx.x] + sums[e];
}

__global__ void fours(const ushort4* gaps, const long long* starts, longlong2* times) {
  __shared__ int totals[4];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  ushort4 g = gaps[i];
  int sum = g.x + g.y + g.z + g.w;
  for (int d = 1; d < 32; d *= 2) {
    int other = __shfl_up_sync(~0u, sum, d);
    if (lane >= d) sum += other;
  }
  if (lane == 31) totals[warp] = sum;
  __syncthreads();
  for (int w = 0; w < warp; ++w) sum += totals[w];
  long long last = starts[blockIdx.x] + sum;
  times[2 * i] = make_longlong2(last - g.w - g.z - g.y, last - g.w - g.z);
  times[2 * i + 1] = make_longlong2(last - g.w, last);
}
