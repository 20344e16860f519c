// Four planes of width x height become one plane of twice the width and height.
__global__ void flat_gather(const float* in, float* out, int width, int height, int total) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < total; i += gridDim.x * blockDim.x) {
    int x = i % (2 * width), y = i / (2 * width) % (2 * height), channel = i / (4 * width * height);
    out[i] = in[((4 * channel + y % 2 * 2 + x % 2) * height + y / 2) * width + x / 2];
  }
}

__global__ void paired_stores(const float* in, float2* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int plane = width * height;
  const float* from = in + 4 * blockIdx.z * plane + y * width + x;
  float2* to = out + 2 * blockIdx.z * plane + 2 * y * width + x;
  to[0] = make_float2(from[0], from[plane]);
  to[width] = make_float2(from[2 * plane], from[3 * plane]);
}
