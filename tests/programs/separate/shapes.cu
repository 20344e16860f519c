#include <math.h>
#include <stdio.h>

#include "shapes.h"

__constant__ int sides[2] = {3, 4};
__device__ int calls;
static __device__ int own = 20;

static __device__ __noinline__ int helper(int value) { return twice(value) + own + int(10 * sin(1e9 * value)); }
__device__ int (*chosen)(int) = helper;

struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
  int side;
};

__device__ Shape* new_square(int side) {
  atomicAdd(&calls, 1);
  return new Square(side);
}

__global__ void greet(int from) { printf("a child of %d in another file\n", from); }
