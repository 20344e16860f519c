// Reads along rows, and writes down columns.
__global__ void transpose(const float* in,
    float* out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  float value = in[y * n + x];
  out[x * n + y] = value;
}
