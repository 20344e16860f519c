// Each reward plus the discounted return of the next step, unless the episode ends there.
__global__ void thread_actor(const float* reward, const unsigned char* done, float* out, int steps, float gamma) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = 0;
  for (int t = steps - 1; t >= 0; --t) {
    int at = i * steps + t;
    value = reward[at] + (done[at] ? 0 : gamma * value);
    out[at] = value;
  }
}

__global__ void warp_actor(const float* reward, const unsigned char* done, float* out, int steps, float gamma) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float carry = 0;
  for (int last = steps - 1; last >= 0; last -= 32) {
    int t = last - lane, at = row * steps + t;
    float value = t >= 0 ? reward[at] : 0, factor = t >= 0 && !done[at] ? gamma : 0;
    for (int step = 1; step < 32; step *= 2) {
      float v = __shfl_up_sync(~0u, value, step), f = __shfl_up_sync(~0u, factor, step);
      if (lane >= step) {
        value += factor * v;
        factor *= f;
      }
    }
    value += factor * carry;
    if (t >= 0) out[at] = value;
    carry = __shfl_sync(~0u, value, 31);
  }
}
