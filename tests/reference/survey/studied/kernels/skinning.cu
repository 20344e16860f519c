// Moves each vertex by a weighted sum of four of 64 bone matrices.
__global__ void scalars(const float* rest, const unsigned char* ids, const float* weights, const float* bones,
                        float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = rest[4 * i], y = rest[4 * i + 1], z = rest[4 * i + 2], moved[3] = {0, 0, 0};
  for (int k = 0; k < 4; ++k) {
    const float* m = bones + 12 * ids[4 * i + k];
    for (int r = 0; r < 3; ++r)
      moved[r] += weights[4 * i + k] * (m[4 * r] * x + m[4 * r + 1] * y + m[4 * r + 2] * z + m[4 * r + 3]);
  }
  for (int r = 0; r < 3; ++r) out[4 * i + r] = moved[r];
  out[4 * i + 3] = 1;
}

__device__ float dot(float4 row, float4 p) { return row.x * p.x + row.y * p.y + row.z * p.z + row.w; }

__device__ void add_bone(float4& sum, const float4* m, float4 p, float weight) {
  sum.x += weight * dot(m[0], p);
  sum.y += weight * dot(m[1], p);
  sum.z += weight * dot(m[2], p);
}

__global__ void shared_bones(const float4* rest, const uchar4* ids, const float4* weights, const float4* bones,
                             float4* out, int n) {
  __shared__ float4 rows[192];
  if (threadIdx.x < 192) rows[threadIdx.x] = bones[threadIdx.x];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 p = rest[i], w = weights[i], sum = {0, 0, 0, 1};
    uchar4 id = ids[i];
    add_bone(sum, rows + 3 * id.x, p, w.x);
    add_bone(sum, rows + 3 * id.y, p, w.y);
    add_bone(sum, rows + 3 * id.z, p, w.z);
    add_bone(sum, rows + 3 * id.w, p, w.w);
    out[i] = sum;
  }
}
