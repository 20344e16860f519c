// Weight of each sample on a ray: its opacity times the product of what the samples before it let through
__global__ void thread_ray(const float* density, float* weight, int samples, float step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float light = 1;
  for (int s = 0; s < samples; ++s) {
    float through = expf(-density[i * samples + s] * step);
    weight[i * samples + s] = light * (1 - through);
    light *= through;
  }
}

__global__ void warp_ray(const float* density, float* weight, int samples, float step) {
  int ray = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
  float light = 1;
  for (int base = 0; base < samples; base += 32) {
    int s = base + lane;
    float through = s < samples ? expf(-density[ray * samples + s] * step) : 1, product = through;
    for (int d = 1; d < 32; d *= 2) {
      float other = __shfl_up_sync(~0u, product, d);
      if (lane >= d) product *= other;
    }
    float before = __shfl_up_sync(~0u, product, 1);
    if (s < samples) weight[ray * samples + s] = light * (lane ? before : 1) * (1 - through);
    light *= __shfl_sync(~0u, product, 31);
  }
}
