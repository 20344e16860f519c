// Turns hue, saturation and value into red, green and blue.
struct Colour { float a, b, c; };

__global__ void by_sector(const Colour* in, Colour* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float h = fmodf(in[i].a, 360) / 60, s = in[i].b / 255, v = in[i].c / 255;
  if (s == 0) {
    out[i] = {v, v, v};
    return;
  }
  float f = h - floorf(h), low = v * (1 - s), falling = v * (1 - s * f), rising = v * (1 - s * (1 - f));
  switch ((int)h) {
    case 0: out[i] = {v, rising, low}; break;
    case 1: out[i] = {falling, v, low}; break;
    case 2: out[i] = {low, v, rising}; break;
    case 3: out[i] = {low, falling, v}; break;
    case 4: out[i] = {rising, low, v}; break;
    default: out[i] = {v, low, falling};
  }
}

__global__ void by_formula(const float* __restrict__ in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float h = in[i] * (1 / 60.0f), s = in[n + i] * (1 / 255.0f), v = in[2 * n + i] * (1 / 255.0f);
  for (int c = 0; c < 3; ++c) {
    float k = h + 5 - 2 * c;
    k -= 6 * floorf(k * (1 / 6.0f));
    out[c * n + i] = v - v * s * __saturatef(fminf(k, 4 - k));
  }
}
