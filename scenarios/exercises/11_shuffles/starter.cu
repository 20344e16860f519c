// Takes each row's largest value from all
// of its 32 values. A block is one warp.
//
// The result is right. Get the same with
// shuffles, and no shared memory.
__global__ void lower(const float* in,
    float* out) {
  __shared__ float most[32];
  int t = threadIdx.x;
  int i = blockIdx.x * 32 + t;
  float x = in[i];
  most[t] = x;
  for (int gap = 16; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap)
      most[t] = fmaxf(most[t], most[t + gap]);
  }
  __syncthreads();
  out[i] = x - most[0];
}
