__device__ void pull(float4 p, float4 q, float3& f) {
  float x = q.x - p.x, y = q.y - p.y, z = q.z - p.z, r = rsqrtf(x * x + y * y + z * z + 0.1f), s = q.w * r * r * r;
  f.x += x * s;
  f.y += y * s;
  f.z += z * s;
}
__global__ void plain(const float4* p, float3* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float3 f = {};
  float4 own = p[i];
  for (int k = 0; k < n; ++k) pull(own, p[k], f);
  y[i] = f;
}
__global__ void staged(const float4* p, float3* y, int n) {
  __shared__ float4 s[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float3 f = {};
  float4 own = p[i];
  for (int m = 0; m < n; m += 128) {
    s[threadIdx.x] = p[m + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 128; ++k) pull(own, s[k], f);
    __syncthreads();
  }
  y[i] = f;
}
