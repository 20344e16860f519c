// A 64 by 64 tile for each block and 4 by 4 results for each thread; A is stored depth first.
__device__ void multiply(const float4 (*left)[16], const float4 (*right)[16], float (&sum)[4][4]) {
#pragma unroll
  for (int k = 0; k < 16; ++k) {
    float4 p = left[k][threadIdx.y], q = right[k][threadIdx.x];
    float u[4] = {p.x, p.y, p.z, p.w}, v[4] = {q.x, q.y, q.z, q.w};
    for (int r = 0; r < 4; ++r)
      for (int s = 0; s < 4; ++s) sum[r][s] += u[r] * v[s];
  }
}

__device__ void store(float4* c, int quads, const float (&sum)[4][4]) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int r = 0; r < 4; ++r) c[(4 * y + r) * quads + x] = make_float4(sum[r][0], sum[r][1], sum[r][2], sum[r][3]);
}

__global__ void one_buffer(const float4* a, const float4* b, float4* c, int quads, int depth) {
  __shared__ float4 left[16][16], right[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  float sum[4][4] = {};
  for (int k = ty; k < depth; k += 16) {
    left[ty][tx] = a[k * quads + blockIdx.y * 16 + tx];
    right[ty][tx] = b[k * quads + blockIdx.x * 16 + tx];
    __syncthreads();
    multiply(left, right, sum);
    __syncthreads();
  }
  store(c, quads, sum);
}

__global__ void two_buffers(const float4* a, const float4* b, float4* c, int quads, int depth) {
  __shared__ float4 left[2][16][16], right[2][16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  a += ty * quads + blockIdx.y * 16 + tx;
  b += ty * quads + blockIdx.x * 16 + tx;
  float sum[4][4] = {};
  float4 p = *a, q = *b;
  for (int next = 16, side = 0; next <= depth; next += 16, side ^= 1) {
    left[side][ty][tx] = p;
    right[side][ty][tx] = q;
    __syncthreads();
    if (next < depth) {
      p = a[next * quads];
      q = b[next * quads];
    }
    multiply(left[side], right[side], sum);
  }
  store(c, quads, sum);
}
