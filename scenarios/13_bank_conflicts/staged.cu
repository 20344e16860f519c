// Turns each 32 x 32 piece in shared memory.
__global__ void transpose(const float* in,
    float* out, int n) {
  __shared__ float piece[32][32 + PAD];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 32;
  int y = blockIdx.y * 32;
  float value = in[(y + ty) * n + x + tx];
  piece[ty][tx] = value;
  __syncthreads();
  value = piece[tx][ty];
  out[(x + ty) * n + y + tx] = value;
}
