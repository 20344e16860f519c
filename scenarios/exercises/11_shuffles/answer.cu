// A butterfly leaves the largest value in
// every lane.
__global__ void lower(const float* in,
    float* out) {
  int i = blockIdx.x * 32 + threadIdx.x;
  float x = in[i];
  float most = x;
  for (int bit = 16; bit > 0; bit /= 2)
    most = fmaxf(most,
        __shfl_xor_sync(~0u, most, bit));
  out[i] = x - most;
}
