// Regroups 16-bit samples so that each plane holds one bit of all of them.
__global__ void thread_word(const unsigned short* samples, unsigned* planes, int words) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= words) return;
  unsigned word = 0;
  for (int k = 0; k < 32; ++k) word |= (samples[32 * i + k] >> blockIdx.y & 1u) << k;
  planes[blockIdx.y * words + i] = word;
}

__global__ void voted(const unsigned short* samples, unsigned* planes, int words) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sample = samples[i], lane = threadIdx.x % 32, own = 0;
  for (int bit = 0; bit < 16; ++bit) {
    unsigned word = __ballot_sync(~0u, sample >> bit & 1);
    if (lane == bit) own = word;
  }
  if (lane < 16) planes[lane * words + i / 32] = own;
}
