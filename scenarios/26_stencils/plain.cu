// One step of heat spreading in a cube.
// Its outer cells never change.
__global__ void spread(const float* in,
    float* out, int n) {
  int x = 1 + blockIdx.x * 8 + threadIdx.x;
  int y = 1 + blockIdx.y * 8 + threadIdx.y;
  int z = 1 + blockIdx.z * 8 + threadIdx.z;
  int i = (z * n + y) * n + x;
  float sum = 2 * in[i]
      + in[i - 1] + in[i + 1]
      + in[i - n] + in[i + n]
      + in[i - n * n] + in[i + n * n];
  out[i] = sum / 8;
}
