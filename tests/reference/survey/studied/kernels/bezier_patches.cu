// Samples each bicubic patch on a 16 x 16 grid.
__device__ float between(float a, float b, float t) { return a + t * (b - a); }

__device__ float curve(float a, float b, float c, float d, float t) {
  float ab = between(a, b, t), bc = between(b, c, t), cd = between(c, d, t);
  return between(between(ab, bc, t), between(bc, cd, t), t);
}

__global__ void subdividing(const float* controls, float* out) {
  float u = threadIdx.x / 15.0f, v = threadIdx.y / 15.0f;
  for (int axis = 0; axis < 3; ++axis) {
    const float* p = controls + blockIdx.x * 48 + axis;
    float rows[4];
    for (int r = 0; r < 4; ++r) rows[r] = curve(p[12 * r], p[12 * r + 3], p[12 * r + 6], p[12 * r + 9], u);
    out[(blockIdx.x * 256 + threadIdx.y * 16 + threadIdx.x) * 3 + axis] = curve(rows[0], rows[1], rows[2], rows[3], v);
  }
}

__global__ void shared_weights(const float* controls, float* out) {
  __shared__ float p[48], weights[4][16];
  int t = threadIdx.y * 16 + threadIdx.x;
  if (t < 48) p[t] = controls[blockIdx.x * 48 + t];
  if (t < 16) {
    float a = t / 15.0f, b = 1 - a;
    weights[0][t] = b * b * b;
    weights[1][t] = 3 * a * b * b;
    weights[2][t] = 3 * a * a * b;
    weights[3][t] = a * a * a;
  }
  __syncthreads();
  float sum[3] = {0, 0, 0};
  for (int k = 0; k < 16; ++k) {
    float w = weights[k / 4][threadIdx.y] * weights[k % 4][threadIdx.x];
    for (int axis = 0; axis < 3; ++axis) sum[axis] += w * p[3 * k + axis];
  }
  for (int axis = 0; axis < 3; ++axis) out[(blockIdx.x * 256 + t) * 3 + axis] = sum[axis];
}
