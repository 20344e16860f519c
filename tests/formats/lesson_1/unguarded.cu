// Wrong, unless the blocks fit n exactly.
__global__ void add(const float* a,
    const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  c[i] = a[i] + b[i];
}
