#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <windows.h>
#include <map>
#include "cuda_runtime.h"

typedef thrust::device_vector<float> Vector;
cublasHandle_t handle;
std::map<int, std::string> names = {{1, "one"}};

__global__ void axpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  y[i] = fmaf(a, x[i], y[i]);
}

int main() {
  Vector x(200, 1), y(200, 2);
  axpy<<<2, 128>>>(3, thrust::raw_pointer_cast(x.data()), thrust::raw_pointer_cast(y.data()), 200);
}
