__device__ int below(const int* a, int n, int v) {
  int low = 0;
  while (low < n) {
    int middle = (low + n) / 2;
    if (a[middle] < v) low = middle + 1; else n = middle;
  }
  return low;
}

__global__ void by_rank(const int* a, const int* b, int* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i + below(b, n, a[i])] = a[i];
  c[i + below(a, n, b[i] + 1)] = b[i];
}

__global__ void by_stretches(const int* a, const int* b, int* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int k = 8 * i, low = max(0, k - n), high = min(k, n);
  while (low < high) {
    int middle = (low + high) / 2;
    if (a[middle] <= b[k - 1 - middle]) low = middle + 1; else high = middle;
  }
  for (int p = low, q = k - low, end = k + 8; k < end; ++k) c[k] = q >= n || (p < n && a[p] <= b[q]) ? a[p++] : b[q++];
}
