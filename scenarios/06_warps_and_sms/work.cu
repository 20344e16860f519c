// Each thread has its own i and its own x.
__global__ void work(float* out,
    int rounds) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  float x = i;
  for (int r = 0; r < rounds; ++r)
    x = x * 0.5f + i;
  if (i < 1000)
    out[i] = x;
}
