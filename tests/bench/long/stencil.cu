// 2,000 steps of heat flow on 4 million threads. No step is like an earlier one.
#include <cstdio>
#include <utility>
#include <vector>
constexpr int n = 2048;
__global__ void diffuse(const float* from, float* to) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    to[i] = 0.6f * from[i] + 0.1f * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
}
int main() {
  std::vector<float> h(n * n);
  for (int i = 0; i < n * n; ++i) h[i] = i % 97 + i / n;
  float *a, *b;
  cudaMalloc(&a, 4 * n * n); cudaMalloc(&b, 4 * n * n);
  cudaMemcpy(a, h.data(), 4 * n * n, cudaMemcpyHostToDevice); cudaMemcpy(b, a, 4 * n * n, cudaMemcpyDeviceToDevice);
  for (int step = 0; step < 2000; ++step, std::swap(a, b)) diffuse<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, b);
  cudaMemcpy(h.data(), a, 4 * n * n, cudaMemcpyDeviceToHost);
  printf("%f\n", h[n * n / 2 + 1000]);
  cudaFree(a); cudaFree(b);
}
