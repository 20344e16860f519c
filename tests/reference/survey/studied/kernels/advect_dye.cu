// Traces each cell back along the flow and samples four dyes there.
__device__ float blend(float a, float b, float c, float d, float s, float t) {
  return (1 - t) * (a + s * (b - a)) + t * (c + s * (d - c));
}

__device__ int trace(int x, int y, float2 flow, int n, float dt, float& s, float& t) {
  float px = fminf(fmaxf(x - dt * flow.x, 0), n - 1.5f), py = fminf(fmaxf(y - dt * flow.y, 0), n - 1.5f);
  s = px - floorf(px);
  t = py - floorf(py);
  return int(py) * n + int(px);
}

__global__ void planes(const float2* flow, const float* in, float* out, int n, float dt) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float s, t;
  const float* p = in + blockIdx.z * n * n + trace(x, y, flow[y * n + x], n, dt, s, t);
  out[(blockIdx.z * n + y) * n + x] = blend(p[0], p[1], p[n], p[n + 1], s, t);
}

__global__ void together(const float2* flow, const float4* in, float4* out, int n, float dt) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float s, t;
  const float4* p = in + trace(x, y, flow[y * n + x], n, dt, s, t);
  float4 a = p[0], b = p[1], c = p[n], d = p[n + 1];
  out[y * n + x] = make_float4(blend(a.x, b.x, c.x, d.x, s, t), blend(a.y, b.y, c.y, d.y, s, t),
                               blend(a.z, b.z, c.z, d.z, s, t), blend(a.w, b.w, c.w, d.w, s, t));
}
