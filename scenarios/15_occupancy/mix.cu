// Each thread keeps 48 values alive at once.
__global__ void mix(float* out, int rounds) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  float v[48];
  for (int k = 0; k < 48; ++k)
    v[k] = float(i % 8) + k;
  #pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
    for (int k = 0; k < 48; ++k)
      v[k] += v[(k + 1) % 48];
  }
  float sum = 0;
  for (int k = 0; k < 48; ++k) sum += v[k];
  out[i] = sum;
}
