template <bool kIsFast>
__global__ void distance(const float2* a, const float2* b, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto sine = [](float v) { return kIsFast ? __sinf(v) : sinf(v); };
  auto cosine = [](float v) { return kIsFast ? __cosf(v) : cosf(v); };
  float2 p = a[i], q = b[i];
  float up = sine((q.x - p.x) / 128), across = sine((q.y - p.y) / 128);
  out[i] = asinf(sqrtf(up * up + cosine(p.x / 64) * cosine(q.x / 64) * across * across));
}
