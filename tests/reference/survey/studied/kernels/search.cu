__global__ void halving(const int* sorted, const int* keys, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int low = 0, high = n, key = keys[i];
  while (low < high) {
    int mid = (low + high) / 2;
    if (sorted[mid] < key)
      low = mid + 1;
    else
      high = mid;
  }
  y[i] = low;
}
