// Every column of a table gets its own kind of transform
struct Rule { int kind, centre, width; };

__device__ __noinline__ float transform(Rule rule, float v) {
  switch (rule.kind) {
    case 0: return (v - rule.centre) / rule.width;
    case 1: return log1pf(v);
    case 2: return fminf(fmaxf(v, rule.centre - rule.width), rule.centre + rule.width);
    case 3: return (powf(v + 1, 0.3f) - 1) / 0.3f;
    case 4: return int(v) / rule.width;
    case 5: return sinpif(2 * v / rule.width);
    default: return v;
  }
}

__global__ void flat(const float* in, const Rule* rules, float* out, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = transform(rules[i % columns], in[i]);
}

__global__ void warp_column(const float* in, const Rule* rules, float* out, int columns) {
  __shared__ float tile[32][33];
  int tx = threadIdx.x, corner = blockIdx.x * 32 * columns + blockIdx.y * 32;
  for (int r = threadIdx.y; r < 32; r += blockDim.y) tile[r][tx] = in[corner + r * columns + tx];
  __syncthreads();
  for (int c = threadIdx.y; c < 32; c += blockDim.y) tile[tx][c] = transform(rules[blockIdx.y * 32 + c], tile[tx][c]);
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += blockDim.y) out[corner + r * columns + tx] = tile[r][tx];
}
