#include <iostream>
#include <vector>

std::vector<float> results;
__constant__ float taps[3];

__global__ void smooth(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = fminf(FLT_MAX, taps[0] * in[i] + taps[1] * in[i + 1] + taps[2] * in[i + 2]);
}

float* padded_input(int n);

int main() {
  const int n = 1 << 20;
  const float own_taps[] = {0.25f, 0.5f, 0.25f};
  float *in = padded_input(n), *out;
  cudaMalloc(&out, n * sizeof(float));
  cudaMemcpyToSymbol(taps, own_taps, sizeof own_taps);
  smooth<<<(n + 255) / 256, 256>>>(in, out, n);
  std::cout << results.size();
}
