// Converts a frame with half-resolution colour to RGBA.
__device__ unsigned char clamped(float v) { return fminf(fmaxf(v, 0.0f), 255.0f); }

__device__ uchar4 colour(int luma, uchar2 chroma) {
  float l = 1.164f * (luma - 16), u = chroma.x - 128, v = chroma.y - 128;
  return make_uchar4(clamped(l + 1.596f * v), clamped(l - 0.392f * u - 0.813f * v), clamped(l + 2.017f * u), 255);
}

__global__ void per_pixel(const unsigned char* luma, const uchar2* chroma, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = colour(luma[y * width + x], chroma[y / 2 * (width / 2) + x / 2]);
}

__global__ void per_quad(const uchar2* luma, const uchar2* chroma, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (2 * x >= width || 2 * y >= height) return;
  uchar2 shared_chroma = chroma[y * (width / 2) + x];
  for (int row = 2 * y; row < 2 * y + 2; ++row) {
    uchar2 pair = luma[row * (width / 2) + x];
    out[row * width + 2 * x] = colour(pair.x, shared_chroma);
    out[row * width + 2 * x + 1] = colour(pair.y, shared_chroma);
  }
}
