#pragma once

struct Shape {
  __device__ virtual int area() const = 0;
};

template <typename T>
__device__ __noinline__ T twice(T value) {
  return value + value;
}

extern __constant__ int sides[2];
extern __device__ int calls;
extern __device__ int (*chosen)(int);
__device__ Shape* new_square(int side);
__global__ void greet(int from);
