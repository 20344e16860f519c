__device__ int co_rank(int k, const int* A, int m, const int* B, int n) {
  int low = max(0, k - n), high = min(k, m);
  while (low < high) {
    int i = (low + high) / 2;
    if (A[i] <= B[k - i - 1]) low = i + 1;
    else high = i;
  }
  return low;
}

__global__ void combine(int* A, int m, int* B, int n, int* C) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= m + n) return;
  int i = co_rank(k, A, m, B, n), j = k - i;
  C[k] = j >= n || (i < m && A[i] <= B[j]) ? A[i] : B[j];
}
