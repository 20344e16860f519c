__global__ void direct(const unsigned char* a, unsigned char* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  auto at = [&](int u, int v) { return int(a[min(max(y + v, 0), n - 1) * n + min(max(x + u, 0), n - 1)]); };
  int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  b[y * n + x] = min(255, int(sqrtf(across * across + down * down)));
}

__global__ void staged(const unsigned char* a, unsigned char* b, int n) {
  __shared__ int tile[18][18];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = threadIdx.y * 16 + threadIdx.x; k < 18 * 18; k += 256) {
    int u = blockIdx.x * 16 + k % 18 - 1, v = blockIdx.y * 16 + k / 18 - 1;
    tile[k / 18][k % 18] = a[min(max(v, 0), n - 1) * n + min(max(u, 0), n - 1)];
  }
  __syncthreads();
  auto at = [&](int u, int v) { return tile[threadIdx.y + 1 + v][threadIdx.x + 1 + u]; };
  int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  b[y * n + x] = min(255, int(sqrtf(across * across + down * down)));
}
