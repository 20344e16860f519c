#include <thrust/device_vector.h>
#include <thrust/random.h>
struct Draw {
  __host__ __device__ float operator()(unsigned n) const {
    thrust::default_random_engine engine;
    engine.discard(n);
    return engine();
  }
};
__global__ void axpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
