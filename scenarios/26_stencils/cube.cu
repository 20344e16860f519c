__global__ void spread(const float* in,
    float* out, int n) {
  __shared__ float s[10][10][10];
  int x = threadIdx.x, y = threadIdx.y,
      z = threadIdx.z;
  int corner = 8 * (blockIdx.x
      + n * (blockIdx.y + n * blockIdx.z));
  for (int k = z * 64 + y * 8 + x;
       k < 1000; k += 512) {
    int a = k / 100, b = k / 10 % 10;
    s[a][b][k % 10] =
      in[corner + (a * n + b) * n + k % 10];
  }
  __syncthreads();
  ++x, ++y, ++z;
  float sum = 2 * s[z][y][x]
      + s[z][y][x - 1] + s[z][y][x + 1]
      + s[z][y - 1][x] + s[z][y + 1][x]
      + s[z - 1][y][x] + s[z + 1][y][x];
  out[corner + (z * n + y) * n + x] = sum / 8;
}
