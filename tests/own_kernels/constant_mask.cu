#define RADIUS 2
#define IN_TILE 32
#define OUT_TILE (IN_TILE - 2 * RADIUS)
__constant__ float mask[2 * RADIUS + 1][2 * RADIUS + 1];

__global__ void convolve(float* in, float* out, int width, int height) {
  __shared__ float tile[IN_TILE][IN_TILE];
  int col = blockIdx.x * OUT_TILE + threadIdx.x - RADIUS;
  int row = blockIdx.y * OUT_TILE + threadIdx.y - RADIUS;
  bool inside = row >= 0 && row < height && col >= 0 && col < width;
  tile[threadIdx.y][threadIdx.x] = inside ? in[row * width + col] : 0.0f;
  __syncthreads();
  int tx = threadIdx.x - RADIUS, ty = threadIdx.y - RADIUS;
  if (inside && tx >= 0 && tx < OUT_TILE && ty >= 0 && ty < OUT_TILE) {
    float sum = 0;
    for (int v = 0; v <= 2 * RADIUS; ++v)
      for (int u = 0; u <= 2 * RADIUS; ++u) sum += mask[v][u] * tile[ty + v][tx + u];
    out[row * width + col] = sum;
  }
}
