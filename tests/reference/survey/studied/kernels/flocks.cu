// One block steers one flock: towards its neighbours, along with them, and away from the closest.
struct Bird { float x, y, vx, vy; };

__global__ void three_rules(const Bird* birds, Bird* next) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int first = blockIdx.x * blockDim.x, seen = 0;
  float cx = 0, cy = 0, ax = 0, ay = 0;
  next[i] = birds[i];
  for (int j = first; j < first + blockDim.x; j++) {
    if (j == i) continue;
    float dx = birds[j].x - birds[i].x, dy = birds[j].y - birds[i].y, d = sqrtf(dx * dx + dy * dy);
    if (d < 6) {
      next[i].vx -= 0.05f * dx;
      next[i].vy -= 0.05f * dy;
    } else if (d < 25) {
      cx += dx, cy += dy, ax += birds[j].vx, ay += birds[j].vy;
      seen++;
    }
  }
  if (seen > 0) {
    next[i].vx += 0.01f * cx / seen + 0.1f * ax / seen;
    next[i].vy += 0.01f * cy / seen + 0.1f * ay / seen;
  }
}

__global__ void staged(const float4* birds, float4* next) {
  extern __shared__ float4 flock[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 own = flock[threadIdx.x] = birds[i];
  __syncthreads();
  float px = 0, py = 0, seen = 0;
#pragma unroll 4
  for (int j = 0; j < blockDim.x; ++j) {
    float4 other = flock[j];
    float dx = other.x - own.x, dy = other.y - own.y, square = dx * dx + dy * dy;
    float close = square < 36 ? 0.05f : 0, near = square >= 36 && square < 625;
    own.z -= close * dx, own.w -= close * dy;
    px += near * (0.01f * dx + 0.1f * other.z), py += near * (0.01f * dy + 0.1f * other.w);
    seen += near;
  }
  float share = 1 / fmaxf(seen, 1);
  next[i] = make_float4(own.x, own.y, own.z + px * share, own.w + py * share);
}
