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

template <typename T>
__device__ T tree_sum(T v, T* scratch) {
  scratch[threadIdx.x] = v;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) scratch[threadIdx.x] += scratch[threadIdx.x + step];
    __syncthreads();
  }
  return scratch[0];
}

__global__ void records(const double* bodies, double* total, int n) {
  __shared__ double scratch[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double energy = 0;
  if (i < n) {
    const double* b = bodies + 4 * i;
    energy = 0.5 * b[3] * (b[0] * b[0] + b[1] * b[1] + b[2] * b[2]);
  }
  energy = tree_sum(energy, scratch);
  if (threadIdx.x == 0) atomicAdd(total, energy);
}

__global__ void planes(const double* bodies, double* total, int n) {
  double energy = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    double u = bodies[i], v = bodies[n + i], w = bodies[2 * n + i];
    energy += 0.5 * bodies[3 * n + i] * (u * u + v * v + w * w);
  }
  energy = block_sum(energy);
  if (threadIdx.x == 0) atomicAdd(total, energy);
}
