// Each step needs the last.
__global__ void to_long(float* y, int rounds) {
  float v = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) v = float((long long)v) * 1.5f;
  y[threadIdx.x] = v;
}

__global__ void to_double(float* y, int rounds) {
  float v = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) v = float(double(v) * 1.1);
  y[threadIdx.x] = v;
}

__global__ void rounds_double(float* y, int rounds) {
  double d = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) d = rint(d) * 1.1;
  y[threadIdx.x] = d;
}

__global__ void double_to_int(float* y, int rounds) {
  double d = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) d = int(d) + r;
  y[threadIdx.x] = d;
}

__global__ void double_root(float* y, int rounds) {
  double d = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) d = rsqrt(d) + 2;
  y[threadIdx.x] = d;
}

__global__ void to_int(float* y, int rounds) {
  float v = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) v = float(int(v) & 255) * 1.5f;
  y[threadIdx.x] = v;
}

__global__ void counts_bits(float* y, int rounds) {
  unsigned u = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) u = __popc(u) + __clz(u + r);
  y[threadIdx.x] = u;
}

__global__ void reduces(float* y, int rounds) {
  unsigned u = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) u = __reduce_add_sync(~0u, u) + threadIdx.x;
  y[threadIdx.x] = u;
}

__global__ void matches_2(float* y, int rounds) {
  unsigned u = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) u = (__match_any_sync(~0u, u % 2) & 2) + threadIdx.x;
  y[threadIdx.x] = u;
}

__global__ void matches_32(float* y, int rounds) {
  unsigned u = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) u = (__match_any_sync(~0u, u) & 64) + threadIdx.x;
  y[threadIdx.x] = u;
}

__global__ void votes(float* y, int rounds) {
  unsigned u = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) u = __ballot_sync(~0u, u & 1) + threadIdx.x;
  y[threadIdx.x] = u;
}

__global__ void counts(float* y, int rounds) {
  unsigned u = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) u = __syncthreads_count(u & 1) + threadIdx.x;
  y[threadIdx.x] = u;
}

__global__ void wide_products(float* y, int rounds) {
  unsigned long long w = threadIdx.x + 1;
#pragma unroll 4
  for (int r = 0; r < rounds; ++r) w = w * w + __umul64hi(w, w);
  y[threadIdx.x] = w;
}
