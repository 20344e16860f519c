#include <string>
#ifdef _WIN32
#include <windows.h>
double now() {
  LARGE_INTEGER t;
#else
#include <sys/time.h>
double now() {
  timeval t;
#endif
  return 0;
}
static_assert(sizeof(std::string) > 0);
#if 0
__global__ void axpy(float a, const float* x, float* y, int n) {
#endif
__global__ void axpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
int main() { std::string text; }
