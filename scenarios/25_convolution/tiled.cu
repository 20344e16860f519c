__constant__ float weights[25];
const int kW = 32 + 5 - 1, kH = 8 + 5 - 1;

__global__ void blur(const float* in,
    float* out, int n) {
  __shared__ float piece[kH][kW];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 32, y = blockIdx.y * 8;
  for (int k = ty * 32 + tx; k < kW * kH;
       k += 256) {
    int j = k / kW, i = k % kW;
    piece[j][i] =
        in[(y + j) * (n + 4) + x + i];
  }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 5; ++j)
    for (int i = 0; i < 5; ++i)
      sum += piece[ty + j][tx + i]
           * weights[j * 5 + i];
  out[(y + ty) * n + x + tx] = sum;
}
