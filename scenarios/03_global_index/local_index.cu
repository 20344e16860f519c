// Wrong: threadIdx starts again from 0
// in every block.
__global__ void add(const float* a,
    const float* b, float* c, int n) {
  int i = threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}
