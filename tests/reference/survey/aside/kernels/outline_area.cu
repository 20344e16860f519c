// The area inside a long closed outline.
__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__device__ float wedge(const float2* points, int i, int n) {
  float2 p = points[i], q = points[i + 1 < n ? i + 1 : 0];
  return (p.x * q.y - p.y * q.x) / 2;
}

__global__ void tree(const float2* points, float* area, int n) {
  __shared__ float parts[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  parts[threadIdx.x] = i < n ? wedge(points, i, n) : 0;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (threadIdx.x < d) parts[threadIdx.x] += parts[threadIdx.x + d];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(area, parts[0]);
}

__global__ void warp_atomics(const float2* points, float* area, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = warp_sum(i < n ? wedge(points, i, n) : 0);
  if (threadIdx.x % 32 == 0) atomicAdd(area, sum);
}

__global__ void grid_stride(const float2* points, float* area, int n) {
  __shared__ float parts[32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += wedge(points, i, n);
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < blockDim.x / 32 ? parts[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(area, sum);
}
