// One pass that removes edge pixels whose loss does not break a stroke.
__device__ int ink(const unsigned char* page, int x, int y, int n) {
  if (x < 0 || y < 0 || x >= n || y >= n) return 0;
  return page[y * n + x];
}

__global__ void neighbour_list(const unsigned char* page, unsigned char* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = page[y * n + x];
  if (!page[y * n + x]) return;
  int dx[8] = {0, 1, 1, 1, 0, -1, -1, -1}, dy[8] = {-1, -1, 0, 1, 1, 1, 0, -1}, p[8], count = 0, rises = 0;
  for (int k = 0; k < 8; k++) count += p[k] = ink(page, x + dx[k], y + dy[k], n);
  if (count < 2 || count > 6) return;
  for (int k = 0; k < 8; k++)
    if (p[k] == 0 && p[(k + 1) % 8] == 1) rises++;
  if (rises == 1 && !(p[2] && p[4] && (p[0] || p[6]))) out[y * n + x] = 0;
}

__global__ void tiled_bits(const unsigned char* page, unsigned char* out, int n) {
  __shared__ unsigned char t[10][34];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = threadIdx.y * 32 + threadIdx.x; k < 340; k += 256)
    t[k / 34][k % 34] = ink(page, blockIdx.x * 32 + k % 34 - 1, blockIdx.y * 8 + k / 34 - 1, n);
  __syncthreads();
  int c = threadIdx.x + 1, r = threadIdx.y + 1;
  unsigned m = t[r - 1][c] | t[r - 1][c + 1] << 1 | t[r][c + 1] << 2 | t[r + 1][c + 1] << 3 | t[r + 1][c] << 4 |
               t[r + 1][c - 1] << 5 | t[r][c - 1] << 6 | t[r - 1][c - 1] << 7;
  int count = __popc(m), rises = __popc(~m & (m >> 1 | m << 7) & 255);
  bool erase = count >= 2 && count <= 6 && rises == 1 && !((m & 20) == 20 && (m & 65));
  out[y * n + x] = t[r][c] && !erase;
}
