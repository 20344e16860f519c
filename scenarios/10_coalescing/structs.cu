struct Particle {
  float x, y, z, mass;
};

// Needs one field of each struct.
__global__ void pick(const Particle* in,
    float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[i].x;
  out[i] = 2 * x;
}
