__constant__ float weights[5][5];

// Each thread starts its rows of weights
// at another place.
__global__ void blur(const float* in,
    float* out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int j = 0; j < 5; ++j)
    for (int k = 0; k < 5; ++k) {
      int i = (x + k) % 5;
      sum += in[(y + j) * (n + 4) + x + i]
           * weights[j][i];
    }
  out[y * n + x] = sum;
}
