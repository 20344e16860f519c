// x runs along a row, and y down a column.
__global__ void add(const float* a,
    const float* b, float* c,
    int width, int height) {
  int x = blockIdx.x * blockDim.x
        + threadIdx.x;
  int y = blockIdx.y * blockDim.y
        + threadIdx.y;
  if (x < width && y < height) {
    int i = y * width + x;
    float left = a[i];
    c[i] = left + b[i];
  }
}
