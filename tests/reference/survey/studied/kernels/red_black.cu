// Over-relaxes the red cells of a Poisson problem.
__device__ void relax(double* u, const double* f, int at, int pitch, double omega) {
  u[at] += omega * (0.25 * (u[at - 1] + u[at + 1] + u[at - pitch] + u[at + pitch] - f[at]) - u[at]);
}

__global__ void masked(double* u, const double* f, int n, double omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if ((x + y) % 2 == 0) relax(u, f, (y + 1) * (n + 2) + x + 1, n + 2, omega);
}

__global__ void red_only(double* u, const double* f, int n, double omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  relax(u, f, (y + 1) * (n + 2) + 2 * x + y % 2 + 1, n + 2, omega);
}
