// Ordered dithering of a grey page to one bit a pixel.
__constant__ int levels[4][4] = {{8, 136, 40, 168}, {200, 72, 232, 104}, {56, 184, 24, 152}, {248, 120, 216, 88}};

__global__ void atomic_bits(const unsigned char* page, unsigned* bits, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int at = y * width + x;
  if (page[at] > levels[y % 4][x % 4]) atomicOr(&bits[at / 32], 1u << at % 32);
}

__global__ void voted(const unsigned char* page, unsigned* bits, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int at = y * width + x;
  unsigned word = __ballot_sync(~0u, page[at] > levels[y % 4][x % 4]);
  if (x % 32 == 0) bits[at / 32] = word;
}
