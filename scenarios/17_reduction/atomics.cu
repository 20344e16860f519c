// Every thread adds to the one total.
__global__ void sum(const float* in,
    float* total) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[i];
  atomicAdd(total, x);
}
