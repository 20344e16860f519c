__global__ void in_registers(float2* state, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 s = state[i];
  for (int k = 0; k < steps; ++k) {
    s.y -= 0.01f * s.x * rsqrtf(1 + s.x * s.x);
    s.x += 0.01f * s.y;
  }
  state[i] = s;
}

__global__ void with_sines(float2* state, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 s = state[i];
  for (int k = 0; k < steps; ++k) {
    s.y -= 0.01f * sinf(s.x);
    s.x += 0.01f * s.y;
  }
  state[i] = s;
}
