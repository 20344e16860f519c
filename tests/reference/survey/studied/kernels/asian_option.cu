template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

template <typename T>
__device__ T block_sum(T v) {
  __shared__ T of_warp[32];
  int lane = threadIdx.x % 32;
  v = warp_sum(v);
  if (lane == 0) of_warp[threadIdx.x / 32] = v;
  __syncthreads();
  v = lane < blockDim.x / 32 ? of_warp[lane] : 0;
  __syncthreads();
  return warp_sum(v);
}

__device__ unsigned next_random(unsigned& state) {
  state = state * 1664525u + 1013904223u;
  return state ^ (state >> 15);
}

__device__ float uniform(unsigned& state) { return ((next_random(state) >> 8) + 1) / 16777216.f; }

__global__ void each_path(const unsigned* seeds, float* payoff, int steps, float drift, float spread) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = seeds[i];
  float price = 100, sum = 0;
  for (int t = 0; t < steps; ++t) {
    float radius = sqrtf(-2 * logf(uniform(state)));
    price *= expf(drift + spread * radius * cospif(2 * uniform(state)));
    sum += price;
  }
  payoff[i] = fmaxf(sum / steps - 100, 0);
}

__global__ void fast_pairs(const unsigned* seeds, float* total, int steps, float drift, float spread) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = seeds[i];
  float price = 100, sum = 0;
  for (int t = 0; t < steps; t += 2) {
    float radius = spread * sqrtf(fabsf(2 * __logf(uniform(state)))), s, c;
    __sincosf(6.2831853f * uniform(state), &s, &c);
    sum += price *= __expf(drift + radius * c);
    sum += price *= __expf(drift + radius * s);
  }
  float payoff = block_sum(fmaxf(sum / steps - 100, 0));
  if (threadIdx.x == 0) atomicAdd(total, payoff);
}
