// Divides each value by a power of the energy in five neighbouring channels
__global__ void direct(const float* x, float* y, int channels, int area, float beta) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= area) return;
  int c = blockIdx.y, base = blockIdx.z * channels * area + i;
  float energy = 0;
  for (int k = max(c - 2, 0); k <= min(c + 2, channels - 1); ++k) energy += x[base + k * area] * x[base + k * area];
  y[base + c * area] = x[base + c * area] * powf(2 + 1e-4f * energy, -beta);
}

__global__ void running(const float* __restrict__ x, float* __restrict__ y, int channels, int area, float beta) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= area) return;
  int at = blockIdx.y * channels * area + i;
  float a = 0, b = 0, here = x[at], d = x[at + area];
  for (int c = 0; c < channels; ++c, at += area) {
    float e = c + 2 < channels ? x[at + 2 * area] : 0;
    y[at] = here * __powf(2 + 1e-4f * (a * a + b * b + here * here + d * d + e * e), -beta);
    a = b, b = here, here = d, d = e;
  }
}
