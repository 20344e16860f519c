__constant__ float weights[7];

// The piece has a halo of 3 at each end.
__global__ void blur(const float* in,
    float* out, int n) {
  __shared__ float piece[128 + 6];
  int t = threadIdx.x;
  int first = blockIdx.x * 128;
  for (int k = t; k < 128 + 6; k += 128) {
    int i = first + k - 3;
    piece[k] = i >= 0 && i < n ? in[i] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 7; ++k)
    sum += piece[t + k] * weights[k];
  if (first + t < n) out[first + t] = sum;
}
