// Each stream launches this kernel for a part of x of its own: `count` elements, from x[first] on.
// Make it double those, and touch no others: other streams are working on them at the same time.
// The grid has enough threads for one part.
__global__ void double_part(float* x, int first, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) x[i] *= 2;
}
