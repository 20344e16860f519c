__global__ void interleaved(const float* x, float* out) {
  extern __shared__ float2 sums[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned t = threadIdx.x;
  sums[t] = make_float2(x[i], x[i] * x[i]);
  __syncthreads();
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) sums[t].x += sums[t + d].x, sums[t].y += sums[t + d].y;
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0].y - sums[0].x * sums[0].x / blockDim.x;
}

__global__ void halves(const float* x, float* out) {
  extern __shared__ float2 sums[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned t = threadIdx.x;
  sums[t] = make_float2(x[i], x[i] * x[i]);
  __syncthreads();
  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) sums[t].x += sums[t + d].x, sums[t].y += sums[t + d].y;
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0].y - sums[0].x * sums[0].x / blockDim.x;
}

__global__ void shuffles(const float* x, float* out) {
  extern __shared__ float2 sums[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned t = threadIdx.x;
  float a = x[i], b = a * a;
  for (int d = 16; d > 0; d /= 2) a += __shfl_down_sync(0xffffffff, a, d), b += __shfl_down_sync(0xffffffff, b, d);
  if (t % 32 == 0) sums[t / 32] = make_float2(a, b);
  __syncthreads();
  if (t > 0) return;
  for (int w = 1; w < blockDim.x / 32; ++w) a += sums[w].x, b += sums[w].y;
  out[blockIdx.x] = b - a * a / blockDim.x;
}
