// The size of the curl of a velocity field on a periodic cube.
__device__ int cell(int x, int y, int z, int n) { return ((z + n) % n * n + (y + n) % n) * n + (x + n) % n; }

__global__ void interleaved(const float3* v, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  float3 east = v[cell(x + 1, y, z, n)], west = v[cell(x - 1, y, z, n)];
  float3 north = v[cell(x, y + 1, z, n)], south = v[cell(x, y - 1, z, n)];
  float3 above = v[cell(x, y, z + 1, n)], below = v[cell(x, y, z - 1, n)];
  float a = north.z - south.z - above.y + below.y;
  float b = above.x - below.x - east.z + west.z;
  float c = east.y - west.y - north.x + south.x;
  out[(z * n + y) * n + x] = 0.5f * sqrtf(a * a + b * b + c * c);
}

__global__ void planar(const float* u, const float* v, const float* w, float* out, int n) {
  int x = threadIdx.x, y = blockIdx.x * blockDim.y + threadIdx.y, z = blockIdx.y, at = (z * n + y) * n + x;
  int east = at + (x + 1 < n ? 1 : 1 - n), west = at - (x > 0 ? 1 : 1 - n);
  int north = at + (y + 1 < n ? 1 : 1 - n) * n, south = at - (y > 0 ? 1 : 1 - n) * n;
  int above = at + (z + 1 < n ? 1 : 1 - n) * n * n, below = at - (z > 0 ? 1 : 1 - n) * n * n;
  float a = w[north] - w[south] - v[above] + v[below];
  float b = u[above] - u[below] - w[east] + w[west];
  float c = v[east] - v[west] - u[north] + u[south];
  out[at] = 0.5f * sqrtf(a * a + b * b + c * c);
}
