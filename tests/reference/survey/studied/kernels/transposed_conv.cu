// One-dimensional transposed convolution with 8 taps and stride 4; inputs carry one sample of padding
__global__ void gather(const float* x, const float* w, float* y, int inputs, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int c = 0; c < inputs; ++c) {
    const float *row = x + c * (length + 1) + i / 4, *taps = w + (blockIdx.y * inputs + c) * 8 + i % 4;
    sum += row[1] * taps[0] + row[0] * taps[4];
  }
  y[blockIdx.y * length * 4 + i] = sum;
}

template <int Outputs> __global__ void phases(const float* x, const float4* w, float4* y, int inputs, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 sum[Outputs] = {};
  for (int c = 0; c < inputs; ++c) {
    float before = x[c * (length + 1) + i], now = x[c * (length + 1) + i + 1];
    for (int o = 0; o < Outputs; ++o) {
      const float4* taps = w + ((blockIdx.y * Outputs + o) * inputs + c) * 2;
      float4 a = taps[0], b = taps[1];
      sum[o].x += now * a.x + before * b.x, sum[o].y += now * a.y + before * b.y;
      sum[o].z += now * a.z + before * b.z, sum[o].w += now * a.w + before * b.w;
    }
  }
  for (int o = 0; o < Outputs; ++o) y[(blockIdx.y * Outputs + o) * length + i] = sum[o];
}
