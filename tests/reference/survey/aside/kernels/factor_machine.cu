// The sum of the pairwise products of a sample's feature vectors, 16 factors each.
__global__ void thread_sample(const int* ids, const float* factors, float* score, int fields) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sums[16] = {}, squares = 0;
  for (int f = 0; f < fields; ++f) {
    const float* v = factors + 16 * ids[i * fields + f];
    for (int k = 0; k < 16; ++k) {
      sums[k] += v[k];
      squares += v[k] * v[k];
    }
  }
  float total = -squares;
  for (int k = 0; k < 16; ++k) total += sums[k] * sums[k];
  score[i] = total / 2;
}

__global__ void thread_factor(const int* ids, const float* factors, float* score, int fields) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sample = i / 16, k = i % 16;
  float sum = 0, squares = 0;
  for (int f = 0; f < fields; ++f) {
    float v = factors[16 * ids[sample * fields + f] + k];
    sum += v;
    squares += v * v;
  }
  float total = sum * sum - squares;
  for (int d = 8; d > 0; d /= 2) total += __shfl_down_sync(~0u, total, d, 16);
  if (k == 0) score[sample] = total / 2;
}
