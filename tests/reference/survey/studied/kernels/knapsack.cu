// Each block packs a sack of its own, with a thread for each capacity.
__global__ void in_shared(const int* weight, int* best, int items) {
  __shared__ int row[256];
  int t = threadIdx.x;
  row[t] = 0;
  for (int k = 0; k < items; ++k) {
    int w = weight[blockIdx.x * items + k];
    __syncthreads();
    int v = t >= w ? max(row[t], row[t - w] + w % 7 + 1) : row[t];
    __syncthreads();
    row[t] = v;
  }
  best[blockIdx.x * 256 + t] = row[t];
}

__global__ void in_global(const int* weight, int* best, int items) {
  int* row = best + blockIdx.x * 256;
  int t = threadIdx.x;
  for (int k = 0; k < items; ++k) {
    int w = weight[blockIdx.x * items + k];
    __syncthreads();
    int v = t >= w ? max(row[t], row[t - w] + w % 7 + 1) : row[t];
    __syncthreads();
    row[t] = v;
  }
}
