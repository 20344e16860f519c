// Lanes read each other's registers.
__device__ float warp_sum(float x) {
  for (int s = 16; s > 0; s /= 2)
    x += __shfl_down_sync(~0u, x, s);
  return x;  // whole in lane 0
}

__global__ void sum(const float* in,
    float* total) {
  __shared__ float part[8];
  int t = threadIdx.x;
  float x = in[blockIdx.x * 256 + t];
  x = warp_sum(x);
  if (t % 32 == 0) part[t / 32] = x;
  __syncthreads();
  if (t >= 32) return;
  x = warp_sum(t < 8 ? part[t] : 0);
  if (t == 0) atomicAdd(total, x);
}
