__global__ void thread_run(const int* value, const int* length, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < length[i]; ++k) out[i * 24 + k] = value[i];
}

__global__ void warp_run(const int* value, const int* length, int* out) {
  int run = blockIdx.x * blockDim.y + threadIdx.y;
  if (threadIdx.x < length[run]) out[run * 24 + threadIdx.x] = value[run];
}
