#include <cstdio>
#include <vector>

__global__ void add(const float* a,
    const float* b, float* c, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

int main() {
  int n = 1 << 20, size = 4 * n;
  std::vector<float> x(n, 1), y(n, 2), z(n);
  float *a, *b, *c;
  cudaMalloc(&a, size);
  cudaMalloc(&b, size);
  cudaMalloc(&c, size);
  auto in = cudaMemcpyHostToDevice;
  cudaMemcpy(a, x.data(), size, in);
  cudaMemcpy(b, y.data(), size, in);
  add<<<n / 256, 256>>>(a, b, c, n);
  cudaDeviceSynchronize();
  auto out = cudaMemcpyDeviceToHost;
  cudaMemcpy(z.data(), c, size, out);
  printf("z[0] = %g\n", z[0]);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}
