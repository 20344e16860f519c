// Each round halves what is left to add.
__global__ void sum(const float* in,
    float* total) {
  __shared__ float part[256];
  int t = threadIdx.x;
  part[t] = in[blockIdx.x * 256 + t];
  for (int s = 128; s > 0; s /= 2) {
    __syncthreads();
    if (t < s) part[t] += part[t + s];
  }
  if (t == 0) atomicAdd(total, part[0]);
}
