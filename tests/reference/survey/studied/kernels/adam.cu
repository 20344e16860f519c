__global__ void step(float* p, const float* g, float* m, float* v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float a = m[i] = 0.9f * m[i] + 0.1f * g[i], b = v[i] = 0.99f * v[i] + 0.01f * g[i] * g[i];
  p[i] -= 0.001f * a / (sqrtf(b) + 1e-8f);
}
