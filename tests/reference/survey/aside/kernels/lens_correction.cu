// Undoes radial distortion, taking the nearest pixel.
__device__ int source(int x, int y, int width, int height) {
  float u = x - 0.5f * width, v = y - 0.5f * height, r = 4 * (u * u + v * v) / (width * width);
  float gain = 1 - 0.12f * r + 0.02f * r * r;
  int column = __float2int_rn(u * gain + 0.5f * width), row = __float2int_rn(v * gain + 0.5f * height);
  return min(max(row, 0), height - 1) * width + min(max(column, 0), width - 1);
}

__global__ void three_bytes(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int from = source(x, y, width, height);
  for (int c = 0; c < 3; ++c) out[3 * (y * width + x) + c] = in[3 * from + c];
}

__global__ void padded_pixels(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[source(x, y, width, height)];
}
