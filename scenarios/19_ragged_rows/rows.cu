// A block scales one row, to sum to 1.
__global__ void normalise(const int* offsets,
    const float* in, float* out) {
  __shared__ float part[64];
  int t = threadIdx.x;
  int first = offsets[blockIdx.x];
  int end = offsets[blockIdx.x + 1];
#if EARLY
  if (first + t >= end) return;  // wrong
#endif
  float sum = 0;
  for (int i = first + t; i < end; i += 64)
    sum += in[i];
  part[t] = sum;
  for (int s = 32; s > 0; s /= 2) {
    __syncthreads();
    if (t < s) part[t] += part[t + s];
  }
  __syncthreads();
  for (int i = first + t; i < end; i += 64)
    out[i] = in[i] / part[0];
}
