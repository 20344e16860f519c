// Blocks of 4 x 4 x 4 threads, in a volume
// of 16 x 8 x 8 elements.
__global__ void add(const float* a,
    const float* b, float* c) {
  int x = blockIdx.x * 4 + threadIdx.x;
  int y = blockIdx.y * 4 + threadIdx.y;
  int z = blockIdx.z * 4 + threadIdx.z;
  int i = (z * 8 + y) * 16 + x;
  c[i] = a[i] + b[i];
}
