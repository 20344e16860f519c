// Every element still gets one thread, but
// the block and the thread changed places.
__global__ void pick(const float* in,
    float* out) {
  int i = threadIdx.x * gridDim.x
        + blockIdx.x;
  float x = in[i];
  out[i] = 2 * x;
}
