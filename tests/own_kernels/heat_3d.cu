__global__ void heat(const double* now, double* next, unsigned nx, unsigned ny, unsigned nz, double dt) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1 || z < 1 || z >= nz - 1) return;
  unsigned at = (z * ny + y) * nx + x;
  double around = now[at - 1] + now[at + 1] + now[at - nx] + now[at + nx] + now[at - nx * ny] + now[at + nx * ny];
  next[at] = now[at] + dt * (around - 6 * now[at]);
}
