// Device code in two files, which share functions, variables, a template and a class, and each have private names.
#include "../show.h"
#include "shapes.h"

static __device__ int own = 1000;
static __device__ __noinline__ int helper(int value) { return twice(value) + own + int(10 * sin(1e9 * value)); }

__global__ void measure(int* out) {
  const Shape* square = new_square(sides[threadIdx.x]);
  out[threadIdx.x] = square->area() + helper(threadIdx.x + 1) + chosen(5);
  if (threadIdx.x == 1) printf("measured\n"), greet<<<1, 1>>>(threadIdx.x);
}

int main() {
  int *out, values[3];
  cudaMalloc(&out, 2 * sizeof(int));
  const int side = 5;
  SHOW(cudaMemcpyToSymbol(sides, &side, sizeof(side)));
  measure<<<1, 2>>>(out);
  cudaMemcpy(values, out, 2 * sizeof(int), cudaMemcpyDeviceToHost);
  SHOW(cudaMemcpyFromSymbol(&values[2], calls, sizeof(int)));
  show_values("areas and calls", values, 3);
  cudaFree(out);
}
