// Each query attends to the keys of its own window; heads are 16 wide
__global__ void two_passes(const float* q, const float* k, const float* v, float* out, int window) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int first = i / window * window;
  float score[64], top = -1e30f, total = 0, sum[16] = {};
  for (int j = 0; j < window; ++j) {
    float s = 0;
    for (int d = 0; d < 16; ++d) s += q[i * 16 + d] * k[(first + j) * 16 + d];
    score[j] = s / 4;
    top = fmaxf(top, score[j]);
  }
  for (int j = 0; j < window; ++j) {
    float p = expf(score[j] - top);
    total += p;
    for (int d = 0; d < 16; ++d) sum[d] += p * v[(first + j) * 16 + d];
  }
  for (int d = 0; d < 16; ++d) out[i * 16 + d] = sum[d] / total;
}

__global__ void online(const float* q, const float* k, const float* v, float* out, int window) {
  __shared__ float ks[128 * 16], vs[128 * 16];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int e = threadIdx.x; e < 2048; e += 128) ks[e] = k[blockIdx.x * 2048 + e], vs[e] = v[blockIdx.x * 2048 + e];
  float own[16], sum[16] = {}, top = -1e30f, total = 0;
  for (int d = 0; d < 16; ++d) own[d] = q[i * 16 + d] / 4;
  __syncthreads();
  int first = threadIdx.x / window * window;
  for (int j = first; j < first + window; ++j) {
    float s = 0;
    for (int d = 0; d < 16; ++d) s += own[d] * ks[j * 16 + d];
    float next = fmaxf(top, s), fade = __expf(top - next), p = __expf(s - next);
    total = total * fade + p;
    for (int d = 0; d < 16; ++d) sum[d] = sum[d] * fade + p * vs[j * 16 + d];
    top = next;
  }
  float inverse = 1 / total;
  for (int d = 0; d < 16; ++d) out[i * 16 + d] = sum[d] * inverse;
}

__global__ void four_lanes(const float4* q, const float4* k, const float4* v, float4* out, int window) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int first = i / 4 / window * window * 4 + i % 4;
  float4 own = q[i], sum = {};
  float top = -1e30f, total = 0;
  for (int j = 0; j < window; ++j) {
    float4 a = k[first + j * 4], b = v[first + j * 4];
    float s = (own.x * a.x + own.y * a.y + own.z * a.z + own.w * a.w) / 4;
    s += __shfl_xor_sync(~0u, s, 1);
    s += __shfl_xor_sync(~0u, s, 2);
    float next = fmaxf(top, s), fade = __expf(top - next), p = __expf(s - next);
    total = total * fade + p;
    sum = make_float4(sum.x * fade + p * b.x, sum.y * fade + p * b.y, sum.z * fade + p * b.z, sum.w * fade + p * b.w);
    top = next;
  }
  float inverse = 1 / total;
  out[i] = make_float4(sum.x * inverse, sum.y * inverse, sum.z * inverse, sum.w * inverse);
}
