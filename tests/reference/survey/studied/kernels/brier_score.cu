// Squared error of forecast probabilities, summed for each forecast horizon
template <class T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__device__ float miss(float logit, unsigned char happened) {
  float d = 1 / (1 + expf(-logit)) - happened;
  return d * d;
}

__global__ void per_warp(const float* logits, const unsigned char* happened, float* score, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = warp_sum(i < n ? miss(logits[blockIdx.y * n + i], happened[i]) : 0);
  if (threadIdx.x % 32 == 0) atomicAdd(score + blockIdx.y, sum);
}

__global__ void per_block(const float4* logits, const uchar4* happened, float* score, int n) {
  __shared__ float total;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  float sum = 0;
  if (i < n / 4) {
    float4 p = logits[blockIdx.y * (n / 4) + i];
    uchar4 h = happened[i];
    sum = miss(p.x, h.x) + miss(p.y, h.y) + miss(p.z, h.z) + miss(p.w, h.w);
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(score + blockIdx.y, total);
}
