// Sorts the few transparent fragments of each pixel by depth.
__global__ void insertion(unsigned* depths, const unsigned char* counts, int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
  unsigned* own = depths + 8 * i;
  int count = counts[i];
  for (int k = 1; k < count; ++k) {
    unsigned v = own[k];
    int j = k;
    for (; j > 0 && own[j - 1] > v; --j) own[j] = own[j - 1];
    own[j] = v;
  }
}

__global__ void layered_registers(unsigned* depths, const unsigned char* counts, int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
  int count = counts[i];
  unsigned v[8];
  for (int k = 0; k < 8; ++k) v[k] = k < count ? depths[k * pixels + i] : ~0u;
#pragma unroll
  for (int k = 1; k < 8; ++k)
#pragma unroll
    for (int j = k; j > 0; --j) {
      unsigned low = min(v[j - 1], v[j]);
      v[j] = max(v[j - 1], v[j]);
      v[j - 1] = low;
    }
  for (int k = 0; k < 8; ++k)
    if (k < count) depths[k * pixels + i] = v[k];
}
