#include <cstdio>

__global__ void grow(float* x, int rounds) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float v = x[i];
  for (int k = 0; k < rounds; ++k) v = v * 0.5f + 1;
  x[i] = v;
}

// Copies n numbers in, works on them, and copies them out.
void work(float* host, float* x, int n, cudaStream_t s) {
  size_t size = n * sizeof(float);
  cudaMemcpyAsync(x, host, size, cudaMemcpyHostToDevice, s);
  grow<<<n / 256, 256, 0, s>>>(x, 2000);
  cudaMemcpyAsync(host, x, size, cudaMemcpyDeviceToHost, s);
}

int main() {
  const int n = 1 << 22, parts = 4, part = n / parts;
  float *host, *x;
  cudaMallocHost(&host, n * sizeof(float));
  cudaMalloc(&x, n * sizeof(float));
  for (int i = 0; i < n; ++i) host[i] = 1;
  cudaStream_t streams[parts];
  for (auto& s : streams) cudaStreamCreate(&s);

  work(host, x, n, streams[0]);  // all at once
  cudaDeviceSynchronize();

  for (int p = 0; p < parts; ++p)  // a part in each stream
    work(host + p * part, x + p * part, part, streams[p]);
  cudaDeviceSynchronize();

  printf("host[0] = %g\n", host[0]);
  for (auto s : streams) cudaStreamDestroy(s);
  cudaFree(x);
  cudaFreeHost(host);
}
