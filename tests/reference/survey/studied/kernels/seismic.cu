// A fourth-order acoustic step in three dimensions, with a halo of two cells.
__device__ float across(const float* p, int pitch) {
  return 4.f / 3 * (p[-1] + p[1] + p[-pitch] + p[pitch]) - 1.f / 12 * (p[-2] + p[2] + p[-2 * pitch] + p[2 * pitch]);
}

__global__ void each_cell(const float* now, const float* speed, float* before, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int pitch = n + 4, plane = pitch * pitch, z = blockIdx.z * blockDim.z + threadIdx.z;
  int at = (z + 2) * plane + (y + 2) * pitch + x + 2;
  const float* p = now + at;
  float along = 4.f / 3 * (p[-plane] + p[plane]) - 1.f / 12 * (p[-2 * plane] + p[2 * plane]);
  before[at] = 2 * p[0] - before[at] + speed[at] * (across(p, pitch) + along - 7.5f * p[0]);
}

__global__ void marching(const float* __restrict__ now, const float* __restrict__ speed, float* __restrict__ before,
                         int n, int layers) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int pitch = n + 4, plane = pitch * pitch, at = (blockIdx.z * layers + 2) * plane + (y + 2) * pitch + x + 2;
  float a = now[at - 2 * plane], b = now[at - plane], c = now[at], d = now[at + plane];
  for (int z = 0; z < layers; ++z, at += plane) {
    float e = now[at + 2 * plane], along = 4.f / 3 * (b + d) - 1.f / 12 * (a + e);
    before[at] = 2 * c - before[at] + speed[at] * (across(now + at, pitch) + along - 7.5f * c);
    a = b;
    b = c;
    c = d;
    d = e;
  }
}
