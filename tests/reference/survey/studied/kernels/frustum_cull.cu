// Lists the bounding spheres that a camera can see.
__constant__ float4 planes[6] = {{0.8f, 0, 0.6f, 0},  {-0.8f, 0, 0.6f, 0}, {0, 0.8f, 0.6f, 0},
                                 {0, -0.8f, 0.6f, 0}, {0, 0, 1, -1},       {0, 0, -1, 450}};

__device__ bool behind(float4 plane, float4 s) {
  return plane.x * s.x + plane.y * s.y + plane.z * s.z + plane.w < -fabsf(s.w) * 0.1f;
}

__global__ void early_exit(const float4* spheres, int* visible, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 s = spheres[i];
  for (int k = 0; k < 6; ++k)
    if (behind(planes[k], s)) return;
  visible[atomicAdd(count, 1)] = i;
}

__global__ void block_list(const float4* spheres, int* visible, int* count, int n) {
  __shared__ int found[512], size, start;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  if (i < n) {
    float4 s = spheres[i];
    bool hidden = false;
    for (int k = 0; k < 6; ++k) hidden |= behind(planes[k], s);
    if (!hidden) found[atomicAdd(&size, 1)] = i;
  }
  __syncthreads();
  if (threadIdx.x == 0) start = atomicAdd(count, size);
  __syncthreads();
  if (threadIdx.x < size) visible[start + threadIdx.x] = found[threadIdx.x];
}
