// The cosine transform of every 8 x 8 block of an image.
__constant__ float basis[8][8] = {
    {0.35355f, 0.35355f, 0.35355f, 0.35355f, 0.35355f, 0.35355f, 0.35355f, 0.35355f},
    {0.49039f, 0.41573f, 0.27779f, 0.09755f, -0.09755f, -0.27779f, -0.41573f, -0.49039f},
    {0.46194f, 0.19134f, -0.19134f, -0.46194f, -0.46194f, -0.19134f, 0.19134f, 0.46194f},
    {0.41573f, -0.09755f, -0.49039f, -0.27779f, 0.27779f, 0.49039f, 0.09755f, -0.41573f},
    {0.35355f, -0.35355f, -0.35355f, 0.35355f, 0.35355f, -0.35355f, -0.35355f, 0.35355f},
    {0.27779f, -0.49039f, 0.09755f, 0.41573f, -0.41573f, -0.09755f, 0.49039f, -0.27779f},
    {0.19134f, -0.46194f, 0.46194f, -0.19134f, -0.19134f, 0.46194f, -0.46194f, 0.19134f},
    {0.09755f, -0.27779f, 0.41573f, -0.49039f, 0.49039f, -0.41573f, 0.27779f, -0.09755f}};

__global__ void direct(const unsigned char* image, short* out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned char* block = image + blockIdx.y * 8 * width + blockIdx.x * 8;
  float sum = 0;
  for (int r = 0; r < 8; ++r)
    for (int c = 0; c < 8; ++c) sum += basis[threadIdx.y][r] * basis[threadIdx.x][c] * (block[r * width + c] - 128);
  out[y * width + x] = rintf(sum);
}

__global__ void separable(const unsigned char* image, short* out, int width) {
  __shared__ float pixels[8][32], rows[8][32], cosines[8][9];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x, ty = threadIdx.y;
  if (tx < 8) cosines[ty][tx] = basis[ty][tx];
  pixels[ty][tx] = image[y * width + x] - 128;
  __syncthreads();
  float sum = 0;
  for (int c = 0; c < 8; ++c) sum += cosines[tx % 8][c] * pixels[ty][tx / 8 * 8 + c];
  rows[ty][tx] = sum;
  __syncthreads();
  sum = 0;
  for (int r = 0; r < 8; ++r) sum += cosines[ty][r] * rows[r][tx];
  out[y * width + x] = rintf(sum);
}
