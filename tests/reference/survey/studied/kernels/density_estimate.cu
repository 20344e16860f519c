template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

__global__ void thread_point(const float* samples, float* density, int count, float spacing, float sharpness) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < count; ++k) {
    float d = i * spacing - samples[k];
    sum += expf(-sharpness * d * d);
  }
  density[i] = sum / count;
}

__global__ void staged(const float* samples, float* density, int count, float spacing, float sharpness) {
  extern __shared__ float s[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = threadIdx.x; k < count; k += blockDim.x) s[k] = samples[k];
  __syncthreads();
  float sum = 0;
#pragma unroll 8
  for (int k = 0; k < count; ++k) {
    float d = i * spacing - s[k];
    sum += __expf(-sharpness * d * d);
  }
  density[i] = sum / count;
}

__global__ void warp_point(const float* samples, float* density, int count, float spacing, float sharpness) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < count; k += 32) {
    float d = row * spacing - samples[k];
    sum += __expf(-sharpness * d * d);
  }
  sum = warp_sum(sum);
  if (lane == 0) density[row] = sum / count;
}
