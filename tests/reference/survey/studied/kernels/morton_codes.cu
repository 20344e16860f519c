// Interleaves the bits of the three cell numbers of each point.
__device__ unsigned cell(float v, float scale) { return fminf(fmaxf(v * scale, 0.0f), 1023.0f); }

__global__ void bit_by_bit(const float3* points, unsigned* codes, float scale, int bits, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned x = cell(points[i].x, scale), y = cell(points[i].y, scale), z = cell(points[i].z, scale), code = 0;
  for (int b = 0; b < bits; ++b) code |= ((x >> b & 1) | (y >> b & 1) << 1 | (z >> b & 1) << 2) << 3 * b;
  codes[i] = code;
}

__global__ void by_table(const float3* points, unsigned* codes, float scale, int bits, int n) {
  __shared__ unsigned spread[1024];
  for (int v = threadIdx.x; v < 1024; v += blockDim.x) {
    unsigned wide = 0;
    for (int b = 0; b < bits; ++b) wide |= (v >> b & 1) << 3 * b;
    spread[v] = wide;
  }
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float3 p = points[i];
    codes[i] = spread[cell(p.x, scale)] | spread[cell(p.y, scale)] << 1 | spread[cell(p.z, scale)] << 2;
  }
}
