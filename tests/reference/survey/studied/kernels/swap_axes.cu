__global__ void by_input(const float* a, float* b, int heads, int tokens, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int d = i % width, h = i / width % heads, t = i / width / heads;
  b[(h * tokens + t) * width + d] = a[i];
}

__global__ void by_grid(const float* a, float* b, int heads, int tokens, int width) {
  int d = threadIdx.x, h = blockIdx.x, t = blockIdx.y;
  b[(h * tokens + t) * width + d] = a[(t * heads + h) * width + d];
}
