// Mixes 32 sound tracks in 64 ways. A thread
// makes one sample of EACH of the mixes.
__global__ void mix(const float* tracks,
    const float* gains, float* out, int n) {
  __shared__ float g[EACH * 32];
  int i = blockIdx.x * 256 + threadIdx.x;
  int first = blockIdx.y * EACH;
  for (int k = threadIdx.x; k < EACH * 32;
       k += 256)
    g[k] = gains[first * 32 + k];
  __syncthreads();
  float sums[EACH] = {};
  for (int t = 0; t < 32; ++t) {
    float sample = tracks[t * n + i];
    for (int k = 0; k < EACH; ++k)
      sums[k] += sample * g[k * 32 + t];
  }
  for (int k = 0; k < EACH; ++k)
    out[(first + k) * n + i] = sums[k];
}
