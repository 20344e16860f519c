// The nearest crate under each pixel, seen from the origin.
struct Crate { float corner[3], size; };

__device__ bool hits(const Crate& crate, const float* direction, float* distance) {
  float enter = 0, leave = 1e9f;
  for (int a = 0; a < 3; a++) {
    float near = crate.corner[a] / direction[a], far = (crate.corner[a] + crate.size) / direction[a];
    if (near > far) {
      float t = near;
      near = far;
      far = t;
    }
    if (near > enter) enter = near;
    if (far < leave) leave = far;
    if (enter > leave) return false;
  }
  *distance = enter;
  return true;
}

__global__ void dividing(const Crate* crates, int* picked, int count, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float direction[3] = {(x + 0.5f) / side - 0.5f, (y + 0.5f) / side - 0.5f, 1}, best = 1e9f, d;
  picked[y * side + x] = -1;
  for (int k = 0; k < count; k++)
    if (hits(crates[k], direction, &d) && d < best) {
      best = d;
      picked[y * side + x] = k;
    }
}

__global__ void reciprocals(const float4* __restrict__ crates, int* picked, int count, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float rx = side / (x + 0.5f - side / 2), ry = side / (y + 0.5f - side / 2), best = 1e9f;
  int found = -1;
  for (int k = 0; k < count; ++k) {
    float4 c = crates[k];
    float x0 = c.x * rx, x1 = x0 + c.w * rx, y0 = c.y * ry, y1 = y0 + c.w * ry;
    float enter = fmaxf(fmaxf(fminf(x0, x1), fminf(y0, y1)), c.z);
    float leave = fminf(fminf(fmaxf(x0, x1), fmaxf(y0, y1)), c.z + c.w);
    if (enter <= leave && enter < best) best = enter, found = k;
  }
  picked[y * side + x] = found;
}
