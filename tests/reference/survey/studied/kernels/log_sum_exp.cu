template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

__device__ float warp_max(float v) {
  for (int step = 16; step > 0; step /= 2) v = fmaxf(v, __shfl_xor_sync(~0u, v, step));
  return v;
}

__global__ void two_passes(const float* logits, float* out, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float top = -1e30f, sum = 0;
  for (int k = lane; k < n; k += 32) top = fmaxf(top, logits[row * n + k]);
  top = warp_max(top);
  for (int k = lane; k < n; k += 32) sum += expf(logits[row * n + k] - top);
  sum = warp_sum(sum);
  if (lane == 0) out[row] = top + logf(sum);
}

__global__ void online(const float4* logits, float* out, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float top = -1e30f, sum = 0;
  for (int k = lane; k < n / 4; k += 32) {
    float4 v = logits[row * (n / 4) + k];
    float next = fmaxf(top, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
    sum = sum * __expf(top - next) + __expf(v.x - next) + __expf(v.y - next) + __expf(v.z - next) + __expf(v.w - next);
    top = next;
  }
  float overall = warp_max(top);
  sum = warp_sum(sum * __expf(top - overall));
  if (lane == 0) out[row] = overall + __logf(sum);
}
