struct __align__(16) Body { float3 at; float mass; int id; };
__global__ void pull(const Body* bodies, float3* force, int count, float softening) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float3 sum = {0, 0, 0};
  for (int j = 0; j < count; ++j) {
    if (j == i) continue;
    float dx = bodies[j].at.x - bodies[i].at.x, dy = bodies[j].at.y - bodies[i].at.y, dz = bodies[j].at.z - bodies[i].at.z;
    float scale = bodies[j].mass * powf(dx * dx + dy * dy + dz * dz + softening, -1.5f);
    sum.x += dx * scale, sum.y += dy * scale, sum.z += dz * scale;
  }
  force[i] = sum;
}
