__global__ void singles(const float* x, signed char* y, float scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = max(-127, min(127, __float2int_rn(x[i] * scale)));
}

__global__ void fours(const float4* x, char4* y, float scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto small = [&](float v) { return (signed char)max(-127, min(127, __float2int_rn(v * scale))); };
  float4 v = x[i];
  y[i] = make_char4(small(v.x), small(v.y), small(v.z), small(v.w));
}
