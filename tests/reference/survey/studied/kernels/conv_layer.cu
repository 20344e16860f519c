// A 3 by 3 convolution with ReLU over padded planes.
__global__ void direct(const float* in, const float* weights, float* out, int n, int channels) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int c = 0; c < channels; ++c)
    for (int k = 0; k < 9; ++k)
      sum += in[(c * (n + 2) + y + k / 3) * (n + 2) + x + k % 3] * weights[(blockIdx.z * channels + c) * 9 + k];
  out[(blockIdx.z * n + y) * n + x] = fmaxf(sum, 0);
}

__global__ void eight_filters(const float* in, const float* weights, float* out, int n, int channels) {
  extern __shared__ float staged[];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int taps = channels * 9;
  for (int k = threadIdx.y * blockDim.x + threadIdx.x; k < 8 * taps; k += blockDim.x * blockDim.y)
    staged[k % taps * 8 + k / taps] = weights[blockIdx.z * 8 * taps + k];
  __syncthreads();
  float sum[8] = {};
  for (int c = 0; c < channels; ++c) {
#pragma unroll
    for (int k = 0; k < 9; ++k) {
      float v = in[(c * (n + 2) + y + k / 3) * (n + 2) + x + k % 3];
      for (int f = 0; f < 8; ++f) sum[f] += v * staged[(c * 9 + k) * 8 + f];
    }
  }
  for (int f = 0; f < 8; ++f) out[((blockIdx.z * 8 + f) * n + y) * n + x] = fmaxf(sum[f], 0);
}
