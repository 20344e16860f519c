__global__ void nearest_cell(const int* place, float* density, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&density[place[i]], 1.0f);
}

__global__ void four_cells(const int* place, float* density, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int at = place[i];
  atomicAdd(&density[at], 0.25f);
  atomicAdd(&density[at + 1], 0.25f);
  atomicAdd(&density[at + n], 0.25f);
  atomicAdd(&density[at + n + 1], 0.25f);
}
