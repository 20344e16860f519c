// Transposes an n by n matrix through a
// tile in shared memory.
//
// The result is right, but reading a
// column of the tile takes 32 turns.
// Get rid of the bank conflicts.
__global__ void transpose(const float* in,
    float* out, int n) {
  __shared__ float tile[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 32 + tx;
  int y = blockIdx.y * 32 + ty;
  if (x < n && y < n)
    tile[ty][tx] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + tx;
  y = blockIdx.x * 32 + ty;
  if (x < n && y < n)
    out[y * n + x] = tile[tx][ty];
}
