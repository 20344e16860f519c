// y = a * x + y, for n elements.
//
// The launch has whole blocks, so there
// may be more threads than elements.
// Make the kernel right for every n.
__global__ void axpy(float a,
    const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  y[i] = a * x[i] + y[i];
}
