__device__ void invert(float* m) {
  float det = m[0] * m[3] - m[1] * m[2] + 100, a = m[0];
  m[0] = m[3] / det;
  m[1] = -m[1] / det;
  m[2] = -m[2] / det;
  m[3] = a / det;
}

__global__ void by_words(float* all) { invert(all + 4 * (blockIdx.x * blockDim.x + threadIdx.x)); }

__global__ void by_vectors(float4* all) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 m = all[i];
  invert(&m.x);
  all[i] = m;
}
