struct Particle {
  float x, y, z, vx, vy, vz;
};
__global__ void structs(Particle* p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    p[i].x += p[i].vx;
    p[i].y += p[i].vy;
    p[i].z += p[i].vz;
  }
}
__global__ void arrays(float* p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int k = 0; k < 3; ++k) p[k * n + i] += p[(k + 3) * n + i];
}
