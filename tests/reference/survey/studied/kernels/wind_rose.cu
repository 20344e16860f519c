// Wind energy of each station in 16 directions and 8 speed classes
__device__ int cell(float2 w, float speed) {
  int sector = min(int((atan2f(w.y, w.x) + 3.1415927f) * 2.546479f), 15);
  return sector * 8 + min(int(speed / 3), 7);
}

__global__ void direct(const float2* wind, float* energy, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 w = wind[blockIdx.y * n + i];
  float speed = hypotf(w.x, w.y);
  atomicAdd(&energy[blockIdx.y * 128 + cell(w, speed)], speed * speed * speed);
}

__global__ void block_station(const float2* wind, float* energy, int n) {
  __shared__ float own[128];
  if (threadIdx.x < 128) own[threadIdx.x] = 0;
  __syncthreads();
  for (int t = threadIdx.x; t < n; t += blockDim.x) {
    float2 w = wind[blockIdx.x * n + t];
    float speed = sqrtf(w.x * w.x + w.y * w.y);
    atomicAdd(&own[cell(w, speed)], speed * speed * speed);
  }
  __syncthreads();
  if (threadIdx.x < 128) energy[blockIdx.x * 128 + threadIdx.x] = own[threadIdx.x];
}
