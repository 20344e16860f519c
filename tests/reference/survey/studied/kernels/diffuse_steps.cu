// Each block smooths a ring of its own, many times over.
__global__ void in_global(float* a, float* b, int steps) {
  int t = threadIdx.x, first = blockIdx.x * 256;
  for (int k = 0; k < steps; ++k) {
    b[first + t] = (a[first + (t + 1) % 256] + a[first + (t + 255) % 256]) / 2;
    __syncthreads();
    float* next = b;
    b = a;
    a = next;
  }
}

__global__ void in_shared(float* a, float* b, int steps) {
  __shared__ float ring[2][256];
  int t = threadIdx.x, first = blockIdx.x * 256;
  ring[0][t] = a[first + t];
  for (int k = 0; k < steps; ++k) {
    __syncthreads();
    ring[1 - k % 2][t] = (ring[k % 2][(t + 1) % 256] + ring[k % 2][(t + 255) % 256]) / 2;
  }
  b[first + t] = ring[steps % 2][t];
}
