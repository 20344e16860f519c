// Maps colours through a 17 x 17 x 17 table.
__global__ void per_channel(const unsigned char* in, const float* cube, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int cell[3];
  float part[3];
  for (int c = 0; c < 3; c++) {
    cell[c] = in[3 * i + c] / 16;
    part[c] = in[3 * i + c] % 16 / 16.0f;
    out[3 * i + c] = 0;
  }
  for (int corner = 0; corner < 8; corner++) {
    int at = 0;
    float weight = 1;
    for (int c = 0; c < 3; c++) {
      int side = corner >> c & 1;
      at = at * 17 + cell[c] + side;
      weight *= side ? part[c] : 1 - part[c];
    }
    for (int c = 0; c < 3; c++) out[3 * i + c] += weight * cube[4 * at + c];
  }
}

__device__ float4 between(float4 a, float4 b, float t) {
  return make_float4(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z), 0);
}

__global__ void whole_entries(const uchar3* in, const float4* __restrict__ cube, float3* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  uchar3 p = in[i];
  const float4* c = cube + (p.x / 16 * 17 + p.y / 16) * 17 + p.z / 16;
  float r = p.x % 16 / 16.0f, g = p.y % 16 / 16.0f, b = p.z % 16 / 16.0f;
  float4 low = between(between(c[0], c[1], b), between(c[17], c[18], b), g);
  float4 high = between(between(c[289], c[290], b), between(c[306], c[307], b), g);
  float4 v = between(low, high, r);
  out[i] = make_float3(v.x, v.y, v.z);
}
