// What only the simulated timeline shows: overlap, repeats, and a program that is long or never ends.
#include "show.h"

__global__ void spin(float* out, int turns) {
  float x = threadIdx.x;
  for (int i = 0; i < turns; ++i) x = sqrtf(x + 2);
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

// It works longer each time, though its arguments stay the same.
__global__ void grow(int* turns) {
  int sum = 0;
  for (int i = 0; i < *turns; ++i) sum ^= i * i;
  turns[1] = sum;
  *turns *= 2;
}

__global__ void count(int* total) { ++*total; }

__global__ void wait_for(volatile int* flag) {
  while (*flag == 0) {
  }
}

// Two small kernels and a copy, in streams of their own; then a kernel in the default stream.
void overlap(float* out) {
  cudaStream_t streams[3];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  float* pinned;
  cudaMallocHost(&pinned, 1 << 20);
  spin<<<1, 32, 0, streams[0]>>>(out, 2000);
  spin<<<1, 32, 0, streams[1]>>>(out + 32, 2000);
  cudaMemcpyAsync(out + 64, pinned, 1 << 20, cudaMemcpyHostToDevice, streams[2]);
  spin<<<1, 32>>>(out, 1);
  cudaFreeHost(pinned);
}

void repeats(int* numbers) {
  int total = 100;
  cudaMemcpy(numbers, &total, sizeof total, cudaMemcpyHostToDevice);
  for (int i = 0; i < 3; ++i) grow<<<1, 1>>>(numbers);
  for (int i = 0; i < 21000; ++i) count<<<1, 1>>>(numbers);
  cudaMemcpy(&total, numbers, sizeof total, cudaMemcpyDeviceToHost);
  printf("%d\n", total);
}

int main(int, char** arguments) {
  void* memory;
  cudaMalloc(&memory, 2 << 20);
  cudaMemset(memory, 0, 2 << 20);
  if (strcmp(arguments[1], "overlap") == 0) overlap((float*)memory);
  if (strcmp(arguments[1], "repeats") == 0) repeats((int*)memory);
  if (strcmp(arguments[1], "hang") == 0) wait_for<<<1, 1>>>((int*)memory);
  cudaFree(memory);
}
