__device__ void add_force(float3& f, float dx, float dy, float dz, float cutoff) {
  float r2 = dx * dx + dy * dy + dz * dz;
  if (r2 >= cutoff * cutoff) return;
  float inverse = 1 / r2, sixth = inverse * inverse * inverse, size = 24 * inverse * sixth * (2 * sixth - 1);
  f.x += size * dx;
  f.y += size * dy;
  f.z += size * dz;
}

__global__ void list_rows(const float* p, const int* neighbours, float3* force, int count, float cutoff) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float3 f = {0, 0, 0};
  for (int k = 0; k < count; ++k) {
    int j = neighbours[i * count + k];
    add_force(f, p[3 * i] - p[3 * j], p[3 * i + 1] - p[3 * j + 1], p[3 * i + 2] - p[3 * j + 2], cutoff);
  }
  force[i] = f;
}

__global__ void list_columns(const float4* p, const int* neighbours, float4* force, int count, float cutoff) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 own = p[i];
  float3 f = {0, 0, 0};
  for (int k = 0; k < count; ++k) {
    float4 other = p[neighbours[k * gridDim.x * blockDim.x + i]];
    add_force(f, own.x - other.x, own.y - other.y, own.z - other.z, cutoff);
  }
  force[i] = make_float4(f.x, f.y, f.z, 0);
}
