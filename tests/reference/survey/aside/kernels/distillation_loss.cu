// The KL divergence of each row, from log probabilities.
__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__global__ void thread_row(const float* teacher, const float* student, float* loss, int classes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int c = i * classes; c < (i + 1) * classes; ++c) sum += expf(teacher[c]) * (teacher[c] - student[c]);
  loss[i] = sum;
}

__global__ void warp_row(const float* teacher, const float* student, float* loss, int classes) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int c = row * classes + lane; c < (row + 1) * classes; c += 32)
    sum += expf(teacher[c]) * (teacher[c] - student[c]);
  sum = warp_sum(sum);
  if (lane == 0) loss[row] = sum;
}
