// What graphs, launches from a kernel, cuBLAS and cuRAND cost on a real GPU, for app/cuda/costs.h.
//   nvcc -arch=sm_90 -rdc=true library_costs.cu -lcublas -lcurand
#include <cublas_v2.h>
#include <curand.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

__global__ void nothing() {}
__global__ void chain(int left) {
  if (left > 0) chain<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}
__global__ void fan(int children) {
  for (int i = 0; i < children; ++i) nothing<<<1, 1>>>();
}

cudaStream_t stream;

// The least of several tries, in microseconds: on the host, and between two events.
template <typename Work>
void time(const char* name, int size, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  double host = 1e9, device = 1e9;
  for (int i = 0; i < 10; ++i) {
    cudaEventRecord(start, stream);
    const auto before = std::chrono::steady_clock::now();
    work();
    host = std::min(host, std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - before).count());
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    device = std::min(device, 1000.0 * milliseconds);
  }
  printf("%-16s %9d  host %8.1f  device %9.1f\n", name, size, host, device);
}

int main() {
  cudaStreamCreate(&stream);
  for (const int count : {1, 10, 100}) {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < count; ++i) nothing<<<1, 1, 0, stream>>>();
    cudaStreamEndCapture(stream, &graph);
    time("instantiate", count, [&] { cudaGraphInstantiate(&ready, graph); });
    time("graph", count, [&] { cudaGraphLaunch(ready, stream); });
    time("chain", count, [&] { chain<<<1, 1, 0, stream>>>(count); });
    time("one stream", count, [&] { fan<<<1, 1, 0, stream>>>(count); });
    time("one each", count, [&] { fan<<<count, 1, 0, stream>>>(1); });
  }

  cublasHandle_t h;
  curandGenerator_t g;
  cublasCreate(&h);
  cublasSetStream(h, stream);
  curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);
  curandSetStream(g, stream);
  float *a, *b, *c, result;
  for (float** it : {&a, &b, &c}) cudaMalloc(it, 1 << 27), cudaMemset(*it, 0, 1 << 27);
  const float one = 1;
  const double one64 = 1;
  for (const int n : {64, 256, 1024, 4096}) {
    const auto product = [&](cudaDataType type, cublasComputeType_t sums, const void* factor) {
      return [=] {
        cublasGemmEx(h, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, factor, a, type, n, b, type, n, factor, c, type, n, sums,
                     CUBLAS_GEMM_DEFAULT);
      };
    };
    time("gemm f32", n, product(CUDA_R_32F, CUBLAS_COMPUTE_32F, &one));
    time("gemm tf32", n, product(CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, &one));
    time("gemm f16", n, product(CUDA_R_16F, CUBLAS_COMPUTE_32F, &one));
    time("gemm f64", n, product(CUDA_R_64F, CUBLAS_COMPUTE_64F, &one64));
    time("gemv", n, [&] { cublasSgemv(h, CUBLAS_OP_N, n, n, &one, a, n, b, 1, &one, c, 1); });
    time("axpy", n * n, [&] { cublasSaxpy(h, n * n, &one, a, 1, b, 1); });
    time("dot", n * n, [&] { cublasSdot(h, n * n, a, 1, b, 1, &result); });
    time("uniform", n * n, [&] { curandGenerateUniform(g, c, n * n); });
    time("normal", n * n, [&] { curandGenerateNormal(g, c, n * n, 0, 1); });
  }
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
