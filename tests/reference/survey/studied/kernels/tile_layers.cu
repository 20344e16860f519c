// Draws three scrolling layers of 8 x 8 tiles; colour 0 is transparent.
__global__ void back_to_front(const unsigned char* maps, const unsigned char* tiles, const unsigned* palette,
                              unsigned* screen, int w, int scroll, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  screen[y * w + x] = palette[0];
  for (int layer = 0; layer < 3; layer++) {
    int u = x + scroll * (layer + 1), tile = maps[(layer * side + y / 8 % side) * side + u / 8 % side];
    if (tile % 3 != 0) {
      int colour = tiles[tile * 64 + y % 8 * 8 + u % 8];
      if (colour != 0) screen[y * w + x] = palette[layer * 16 + colour];
    }
  }
}

__global__ void front_to_back(const unsigned char* __restrict__ maps, const unsigned char* __restrict__ tiles,
                              const unsigned* __restrict__ palette, unsigned* screen, int w, int scroll, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int entry = 0, row = y >> 3 & (side - 1);
  for (int layer = 2; layer >= 0 && entry == 0; --layer) {
    int u = x + scroll * (layer + 1), tile = maps[(layer * side + row) * side + (u >> 3 & (side - 1))];
    int colour = tile % 3 ? tiles[tile * 64 + (y & 7) * 8 + (u & 7)] : 0;
    if (colour) entry = layer * 16 + colour;
  }
  screen[y * w + x] = palette[entry];
}
