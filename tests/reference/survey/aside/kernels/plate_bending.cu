// One relaxation step with the 13-point biharmonic stencil.
__device__ double relaxed(const double* p, int pitch, double load) {
  double near = p[-1] + p[1] + p[-pitch] + p[pitch];
  double corners = p[-pitch - 1] + p[-pitch + 1] + p[pitch - 1] + p[pitch + 1];
  double far = p[-2] + p[2] + p[-2 * pitch] + p[2 * pitch];
  return 0.5 * p[0] + 0.025 * (load + 8 * near - 2 * corners - far);
}

__global__ void direct(const double* in, const float* load, double* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = relaxed(in + (y + 2) * (n + 4) + x + 2, n + 4, load[y * n + x]);
}

__global__ void tiled(const double* in, const float* load, double* out, int n) {
  __shared__ double tile[20 * 36];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = threadIdx.y * 32 + threadIdx.x; k < 20 * 36; k += 512)
    tile[k] = in[(blockIdx.y * 16 + k / 36) * (n + 4) + blockIdx.x * 32 + k % 36];
  __syncthreads();
  out[y * n + x] = relaxed(tile + (threadIdx.y + 2) * 36 + threadIdx.x + 2, 36, load[y * n + x]);
}
