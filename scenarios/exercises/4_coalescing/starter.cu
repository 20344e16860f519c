// Squares n elements with 128 threads.
//
// Each thread takes a chunk of its own,
// so a warp's lanes read far apart. Keep
// the result, and share out the elements
// so that they read side by side.
__global__ void square(const float* in,
    float* out, int n) {
  int threads = gridDim.x * blockDim.x;
  int t = blockIdx.x * blockDim.x
        + threadIdx.x;
  int chunk = (n + threads - 1) / threads;
  int end = min(n, (t + 1) * chunk);
  for (int i = t * chunk; i < end; ++i) {
    out[i] = in[i] * in[i];
  }
}
