// One block normalises a group of four channels, then scales each channel and applies SiLU
template <class T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__device__ float silu(float v) { return v / (1 + expf(-v)); }

__device__ float tree_sum(float v, float* parts) {
  __syncthreads();
  parts[threadIdx.x] = v;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (threadIdx.x < d) parts[threadIdx.x] += parts[threadIdx.x + d];
    __syncthreads();
  }
  return parts[0];
}

__global__ void three_passes(const float* x, const float* gain, float* y, int area) {
  __shared__ float parts[256];
  int n = 4 * area;
  x += blockIdx.x * n, y += blockIdx.x * n;
  float sum = 0, squares = 0;
  for (int e = threadIdx.x; e < n; e += 256) sum += x[e];
  float mean = tree_sum(sum, parts) / n;
  for (int e = threadIdx.x; e < n; e += 256) squares += (x[e] - mean) * (x[e] - mean);
  float spread = sqrtf(tree_sum(squares, parts) / n + 1e-5f);
  for (int e = threadIdx.x; e < n; e += 256) y[e] = silu((x[e] - mean) / spread * gain[blockIdx.x % 32 * 4 + e / area]);
}

__global__ void warp_channel(const float4* x, const float* gain, float4* y, int area) {
  __shared__ float moments[2];
  int channel = blockIdx.x * 4 + threadIdx.y, n = area / 4;
  if (threadIdx.y == 0 && threadIdx.x < 2) moments[threadIdx.x] = 0;
  __syncthreads();
  float sum = 0, squares = 0;
  for (int e = threadIdx.x; e < n; e += 32) {
    float4 v = x[channel * n + e];
    sum += v.x + v.y + v.z + v.w;
    squares += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
  sum = warp_sum(sum), squares = warp_sum(squares);
  if (threadIdx.x == 0) atomicAdd(&moments[0], sum), atomicAdd(&moments[1], squares);
  __syncthreads();
  float mean = moments[0] / (4 * area);
  float a = gain[channel % 128] * rsqrtf(moments[1] / (4 * area) - mean * mean + 1e-5f), b = -mean * a;
  for (int e = threadIdx.x; e < n; e += 32) {
    float4 v = x[channel * n + e];
    y[channel * n + e] = make_float4(silu(a * v.x + b), silu(a * v.y + b), silu(a * v.z + b), silu(a * v.w + b));
  }
}
