__global__ void by_element(const float* a, float* b, int n, int pivot) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y > pivot) b[y * n + x] = a[y * n + x] - a[y * n + pivot] / a[pivot * n + pivot] * a[pivot * n + x];
}

__global__ void by_row(const float* a, float* b, int n, int pivot) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= pivot) return;
  float factor = a[i * n + pivot] / a[pivot * n + pivot];
  for (int x = 0; x < n; ++x) b[i * n + x] = a[i * n + x] - factor * a[pivot * n + x];
}
