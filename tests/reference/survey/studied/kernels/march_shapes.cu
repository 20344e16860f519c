// Each ray advances by its distance to the scene until it touches something.
struct Shape { int kind, x, y, z; };

__device__ float distance_to(Shape s, float x, float y, float z) {
  x -= s.x, y -= s.y, z -= s.z;
  switch (s.kind) {
    case 0: return sqrtf(x * x + y * y + z * z) - 1.5f;
    case 1: return fmaxf(fabsf(x), fmaxf(fabsf(y), fabsf(z))) - 1;
    default: return hypotf(hypotf(x, y) - 1.5f, z) - 0.4f;
  }
}

__global__ void scene_list(const Shape* shapes, float* depth, int count, int side, int steps) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float u = (float)x / side - 0.5f, v = (float)y / side - 0.5f, length = sqrtf(u * u + v * v + 1), t = 0;
  for (int s = 0; s < steps; s++) {
    float d = 100;
    for (int k = 0; k < count; k++) d = fminf(d, distance_to(shapes[k], t * u / length, t * v / length, t / length));
    if (d < 0.01f || t > 20) break;
    t += d;
  }
  depth[y * side + x] = t;
}

__global__ void fixed_scene(float* depth, int side, int steps) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float u = (float)x / side - 0.5f, v = (float)y / side - 0.5f, w = rsqrtf(u * u + v * v + 1), t = 0;
  for (int s = 0; s < steps && t <= 20; ++s) {
    float z = t * w, d = 100;
#pragma unroll
    for (int k = 0; k < 3; ++k) d = fminf(d, distance_to({k, 3 * k - 3, k - 1, 9 + k}, u * z, v * z, z));
    if (d < 0.01f) break;
    t += d;
  }
  depth[y * side + x] = t;
}
