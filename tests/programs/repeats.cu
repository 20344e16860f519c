// Launches that look like repeats. Each number that it prints is wrong if one was skipped that was not.
#include <cstdio>
#include <initializer_list>

__constant__ int factor = 1;
__global__ void scale(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] * factor; }
__global__ void total(const int* in, int* sum) { atomicAdd(sum, in[threadIdx.x]); }
__global__ void count_up(int* x) { x[threadIdx.x] = threadIdx.x; }

int element_of(const int* x, int at = 1) {
  int value = 0;
  cudaMemcpy(&value, x + at, sizeof(int), cudaMemcpyDeviceToHost);
  return value;
}

int main() {
  int *in, *out, *sum, *managed;
  cudaMalloc(&in, 128);
  cudaMalloc(&out, 128);
  cudaMalloc(&sum, 4);
  cudaMallocManaged(&managed, 128);
  const auto often = [](auto launch) {
    for (int i = 0; i < 50; ++i) launch();
  };
  const auto from = [&](const int* source) {
    often([&] { scale<<<1, 32>>>(source, out); });
    printf("%d ", element_of(out));
  };

  count_up<<<1, 32>>>(in);
  from(in);
  const int three = 3;
  cudaMemcpyToSymbol(factor, &three, sizeof(int));
  from(in);
  cudaMemcpy(in + 1, &three, sizeof(int), cudaMemcpyHostToDevice);
  from(in);
  cudaMemset(out, 1, 128);
  from(in);
  count_up<<<1, 32>>>(in);
  from(in);

  often([&] {
    cudaMemset(sum, 0, 4);
    scale<<<1, 32>>>(in, out);
  });
  cudaMemcpy(sum, &three, sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(sum, 0, 4);
  cudaMemset(out, 0, 128);
  count_up<<<1, 32>>>(out);
  cudaMemset(out, 0, 128);
  if (element_of(sum, 0) != 0 || element_of(out) != 0) return 1;

  for (int i = 0; i < 32; ++i) managed[i] = 5;
  often([&] {
    scale<<<1, 32>>>(managed, out);
    cudaDeviceSynchronize();
  });
  managed[1] = 7;
  from(managed);

  often([&] {
    cudaMemset(sum, 0, 4);
    total<<<1, 32>>>(in, sum);
  });
  printf("%d ", element_of(sum, 0));
  often([&] { total<<<1, 32>>>(in, sum); });
  printf("%d\n", element_of(sum, 0));
  for (int* it : {in, out, sum, managed}) cudaFree(it);
}
