// Launches of millions of threads, with and without atomics.

__device__ float window(const float* data, int i, int n) {
  float sum = 0;
  for (int k = 0; k < 8; ++k) sum += data[min(i + k, n - 1)];
  return sum;
}

__global__ void smooth(float* data, float* out, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = window(data, i, n);
}

__global__ void count(float* data, float* out, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[int(window(data, i, n)) % 256], 1);
}

__global__ void total(float* data, float* out, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&out[0], window(data, i, n));
}

__global__ void in_place(float* data, float* out, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 2 * data[i] + 1;
}
