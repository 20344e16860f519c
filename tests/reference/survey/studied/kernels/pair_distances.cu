__global__ void in_global(const int* place, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int own = place[i];
  for (int k = 0; k < n; ++k) atomicAdd(&bins[abs(place[k] - own) / 8], 1);
}

__global__ void in_shared(const int* place, int* bins, int n) {
  __shared__ int kept[128];
  kept[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int own = place[i];
  for (int k = 0; k < n; ++k) atomicAdd(&kept[abs(place[k] - own) / 8], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], kept[threadIdx.x]);
}
