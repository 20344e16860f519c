__device__ void flip(signed char* spin, int x, int y, int n) {
  int around = spin[y * n + (x + 1) % n] + spin[y * n + (x + n - 1) % n] + spin[(y + 1) % n * n + x] + spin[(y + n - 1) % n * n + x];
  if (around * spin[y * n + x] < int((y * n + x) * 2654435761u >> 30)) spin[y * n + x] = -spin[y * n + x];
}

__global__ void half_idle(signed char* spin, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if ((x + y) % 2 == 0) flip(spin, x, y, n);
}

__global__ void all_busy(signed char* spin, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  flip(spin, 2 * x + y % 2, y, n);
}
