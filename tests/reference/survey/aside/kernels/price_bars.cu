// Low, high, volume and weighted mean price of the trades of each period.
__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__global__ void thread_bar(const int* start, const float* price, const unsigned short* size, float4* bars) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float low = 1e30f, high = 0, volume = 0, value = 0;
  for (int t = start[i]; t < start[i + 1]; ++t) {
    low = fminf(low, price[t]);
    high = fmaxf(high, price[t]);
    volume += size[t];
    value += size[t] * price[t];
  }
  bars[i] = make_float4(low, high, volume, value / volume);
}

__global__ void warp_bar(const int* start, const float* price, const unsigned short* size, float4* bars) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float low = 1e30f, high = 0, volume = 0, value = 0;
  for (int t = start[row] + lane; t < start[row + 1]; t += 32) {
    low = fminf(low, price[t]);
    high = fmaxf(high, price[t]);
    volume += size[t];
    value += size[t] * price[t];
  }
  for (int d = 16; d > 0; d /= 2) {
    low = fminf(low, __shfl_xor_sync(~0u, low, d));
    high = fmaxf(high, __shfl_xor_sync(~0u, high, d));
  }
  volume = warp_sum(volume);
  value = warp_sum(value);
  if (lane == 0) bars[row] = make_float4(low, high, volume, value / volume);
}
