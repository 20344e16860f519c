__global__ void rounds_in_loop(uint2* data, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  uint2 v = data[i];
  for (unsigned k = 0, sum = 0; k < rounds; ++k) {
    sum += 0x61c88647;
    v.x += (v.y << 5) + 11 ^ v.y + sum ^ (v.y >> 3) + 23;
    v.y += (v.x << 5) + 37 ^ v.x + sum ^ (v.x >> 3) + 41;
  }
  data[i] = v;
}

__global__ void with_boxes(uint2* data, int rounds) {
  __shared__ unsigned box[256];
  box[threadIdx.x] = threadIdx.x * 2654435761u;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  uint2 v = data[i];
  for (int k = 0; k < rounds; ++k) {
    v.x ^= box[v.y & 255] + box[v.y >> 24];
    v.y ^= box[v.x & 255] + box[v.x >> 24];
  }
  data[i] = v;
}
