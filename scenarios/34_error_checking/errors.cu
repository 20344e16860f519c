#include <cstdio>

__global__ void fill(float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 1;
}

void say(const char* what, cudaError_t error) {
  printf("%-22s %s\n", what, cudaGetErrorName(error));
}

int main() {
  float *x, *y = nullptr;
  say("allocate", cudaMalloc(&x, 2048 * sizeof(float)));

  fill<<<1, 2048>>>(x);
  say("wait for 1 x 2048", cudaDeviceSynchronize());
  say("ask about 1 x 2048", cudaGetLastError());

  fill<<<8, 256>>>(x);
  say("ask about 8 x 256", cudaGetLastError());
  say("wait for 8 x 256", cudaDeviceSynchronize());

  fill<<<8, 256>>>(y);
  say("ask about null", cudaGetLastError());
  say("wait for null", cudaDeviceSynchronize());
  say("allocate again", cudaMalloc(&y, 4));
}
