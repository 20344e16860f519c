// The host fills it before the launch.
__constant__ float weights[25];

__global__ void blur(const float* in,
    float* out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int j = 0; j < 5; ++j)
    for (int i = 0; i < 5; ++i)
      sum += in[(y + j) * (n + 4) + x + i]
           * weights[j * 5 + i];
  out[y * n + x] = sum;
}
