// A corner has nine pixels in a row on its ring that are all brighter or all darker than it.
__constant__ int ring_x[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
__constant__ int ring_y[16] = {3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1, 0, 1, 2, 3};

__global__ void counting(const unsigned char* image, unsigned char* corner, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 3 || y < 3 || x >= w - 3 || y >= h - 3) return;
  int centre = image[y * w + x], bright = 0, dark = 0;
  for (int k = 0; k < 24; k++) {
    int v = image[(y + ring_y[k % 16]) * w + x + ring_x[k % 16]];
    if (v > centre + 20) {
      bright++;
      dark = 0;
    } else if (v < centre - 20) {
      dark++;
      bright = 0;
    } else {
      bright = dark = 0;
    }
    if (bright == 9 || dark == 9) {
      corner[y * w + x] = 1;
      return;
    }
  }
  corner[y * w + x] = 0;
}

__device__ bool nine_in_a_row(unsigned m) {
  m |= m << 16;
  for (int s = 1; s <= 4; s *= 2) m &= m >> s;
  return m & m >> 1;
}

__global__ void masks(const unsigned char* __restrict__ image, unsigned char* corner, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 3 || y < 3 || x >= w - 3 || y >= h - 3) return;
  const unsigned char* p = image + y * w + x;
  unsigned bright = 0, dark = 0;
#pragma unroll
  for (int k = 0; k < 16; ++k) {
    int d = p[ring_y[k] * w + ring_x[k]] - *p;
    bright |= (d > 20) << k;
    dark |= (d < -20) << k;
  }
  corner[y * w + x] = nine_in_a_row(bright) || nine_in_a_row(dark);
}
