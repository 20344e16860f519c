// Input transform of a 3 x 3 convolution: overlapping 4 x 4 patches become 16 planes
__device__ void mix(float& a, float& b, float& c, float& d) {
  float p = a - c, q = b + c, r = c - b, s = b - d;
  a = p, b = q, c = r, d = s;
}

__device__ void transform(float (&p)[4][4], float* out, int plane) {
  for (int k = 0; k < 4; ++k) mix(p[0][k], p[1][k], p[2][k], p[3][k]);
  for (int k = 0; k < 4; ++k) mix(p[k][0], p[k][1], p[k][2], p[k][3]);
  for (int e = 0; e < 16; ++e) out[e * plane] = p[e / 4][e % 4];
}

__global__ void flat(const float* in, float* out, int side, int channels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int tiles = side / 2, x = i % tiles * 2 - 1, y = i / tiles % tiles * 2 - 1, channel = i / (tiles * tiles);
  float p[4][4];
  for (int r = 0; r < 4; ++r)
    for (int c = 0; c < 4; ++c) {
      bool inside = y + r >= 0 && y + r < side && x + c >= 0 && x + c < side;
      p[r][c] = inside ? in[(channel * side + y + r) * side + x + c] : 0;
    }
  transform(p, out + i, channels * tiles * tiles);
}

__global__ void staged(const float* in, float* out, int side, int channels) {
  extern __shared__ float map[];
  int tiles = side / 2, pitch = side + 2;
  for (int y = threadIdx.y; y < pitch; y += tiles)
    for (int x = threadIdx.x; x < pitch; x += tiles)
      map[y * pitch + x] = y && x && y <= side && x <= side ? in[(blockIdx.x * side + y - 1) * side + x - 1] : 0;
  __syncthreads();
  float p[4][4];
  for (int r = 0; r < 4; ++r)
    for (int c = 0; c < 4; ++c) p[r][c] = map[(threadIdx.y * 2 + r) * pitch + threadIdx.x * 2 + c];
  transform(p, out + (blockIdx.x * tiles + threadIdx.y) * tiles + threadIdx.x, channels * tiles * tiles);
}
