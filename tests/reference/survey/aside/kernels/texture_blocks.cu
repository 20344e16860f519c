// Packs each 4 x 4 block of a grey image into its range and 16 three-bit levels.
__device__ unsigned long long encode(const int* v) {
  int low = 255, high = 0;
  for (int k = 0; k < 16; ++k) {
    low = min(low, v[k]);
    high = max(high, v[k]);
  }
  float scale = 7.0f / max(high - low, 1);
  unsigned long long code = 0;
  for (int k = 0; k < 16; ++k) code = code << 3 | int((v[k] - low) * scale + 0.5f);
  return code << 16 | high << 8 | low;
}

__global__ void bytes(const unsigned char* image, unsigned long long* codes, int across) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int v[16];
  for (int k = 0; k < 16; ++k) v[k] = image[(4 * y + k / 4) * 4 * across + 4 * x + k % 4];
  codes[y * across + x] = encode(v);
}

__global__ void words(const unsigned* image, unsigned long long* codes, int across) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int v[16];
  for (int r = 0; r < 4; ++r) {
    unsigned word = image[(4 * y + r) * across + x];
    for (int c = 0; c < 4; ++c) v[4 * r + c] = word >> 8 * c & 255;
  }
  codes[y * across + x] = encode(v);
}
