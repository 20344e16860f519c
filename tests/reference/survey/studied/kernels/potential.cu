__global__ void exact(const float4* atoms, float* field, int count, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 0;
  for (int k = 0; k < count; ++k) {
    float4 a = atoms[k];
    v += (a.w + 1) / sqrtf((a.x - x) * (a.x - x) + (a.y - y) * (a.y - y) + a.z * a.z + 1);
  }
  field[y * n + x] = v;
}

__global__ void fast(const float4* atoms, float* field, int count, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 0;
  for (int k = 0; k < count; ++k) {
    float4 a = atoms[k];
    v += (a.w + 1) * rsqrtf((a.x - x) * (a.x - x) + (a.y - y) * (a.y - y) + a.z * a.z + 1);
  }
  field[y * n + x] = v;
}
