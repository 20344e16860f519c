// The distance to the first wall for each screen column of each player in a 64 x 64 maze.
__global__ void small_steps(const unsigned char* maze, const float3* players, float* depth, int reach) {
  float3 p = players[blockIdx.x];
  float angle = p.z + (float)threadIdx.x / blockDim.x - 0.5f, d = 0;
  while (d < reach) {
    int x = (int)floorf(p.x + 0.5f + d * cosf(angle)), y = (int)floorf(p.y + 0.5f + d * sinf(angle));
    if (x < 0 || y < 0 || x >= 64 || y >= 64) break;
    if (maze[y * 64 + x]) break;
    d += 0.25f;
  }
  depth[blockIdx.x * blockDim.x + threadIdx.x] = d * cosf(angle - p.z);
}

__global__ void cell_steps(const unsigned char* __restrict__ maze, const float3* players, float* depth, int reach) {
  float3 p = players[blockIdx.x];
  float offset = (float)threadIdx.x / blockDim.x - 0.5f, s, c, d = 0;
  __sincosf(p.z + offset, &s, &c);
  float per_x = 1 / fmaxf(fabsf(c), 1e-6f), per_y = 1 / fmaxf(fabsf(s), 1e-6f), to_x = per_x / 2, to_y = per_y / 2;
  unsigned x = p.x, y = p.y;
  while (d < reach && (x | y) < 64 && !maze[y * 64 + x]) {
    d = fminf(to_x, to_y);
    if (to_x < to_y) to_x += per_x, x += c < 0 ? -1 : 1;
    else to_y += per_y, y += s < 0 ? -1 : 1;
  }
  depth[blockIdx.x * blockDim.x + threadIdx.x] = fminf(d, reach) * __cosf(offset);
}
