// out[i] is a weighted sum of in[i - 3]
// to in[i + 3]. Beyond its ends, `in`
// counts as 0. A block has 128 threads.
//
// Results near a block's ends are wrong.
// Fetch the halo into the piece too.
__constant__ float weights[7];

__global__ void blur(const float* in,
    float* out, int n) {
  __shared__ float piece[128];
  int t = threadIdx.x;
  int i = blockIdx.x * 128 + t;
  piece[t] = i < n ? in[i] : 0;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 7; ++k) {
    int j = t + k - 3;
    if (j >= 0 && j < 128)
      sum += piece[j] * weights[k];
  }
  if (i < n) out[i] = sum;
}
