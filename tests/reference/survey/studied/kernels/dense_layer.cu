// The weights have a row for each output.
__global__ void direct(const float* in, const float* weights, float* out, int depth, int outputs) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 0;
  for (int k = 0; k < depth; ++k) v += in[y * depth + k] * weights[x * depth + k];
  out[y * outputs + x] = fmaxf(v, 0);
}

template <int Pad>
__global__ void staged(const float* in, const float* weights, float* out, int depth, int outputs) {
  __shared__ float p[32][32], q[32][32 + Pad];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x, ty = threadIdx.y;
  float v = 0;
  for (int m = 0; m < depth; m += 32) {
    p[ty][tx] = in[y * depth + m + tx];
    q[ty][tx] = weights[(blockIdx.x * 32 + ty) * depth + m + tx];
    __syncthreads();
    for (int k = 0; k < 32; ++k) v += p[ty][k] * q[tx][k];
    __syncthreads();
  }
  out[y * outputs + x] = fmaxf(v, 0);
}
