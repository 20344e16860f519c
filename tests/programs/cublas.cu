// cuBLAS, on small whole numbers, so that every order of summing gives the same result.
// cases: vectors products refused host_pointer
// Flags: -lcublas
#include <cublas_v2.h>
#include <cuda_bf16.h>

#include <vector>

#include "show.h"

#define STATUS(...) printf("%s: %s\n", #__VA_ARGS__, cublasGetStatusName(__VA_ARGS__))

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr int kCells = 64;
cublasHandle_t h;

template <typename Number>
struct Array {
  explicit Array(int seed) {
    std::vector<Number> values;
    for (int i = 0; i < kCells; ++i) values.push_back(Number(float((i * seed + 3) % 11 - 5)));
    cudaMalloc(&data, kCells * sizeof(Number));
    cudaMemcpy(data, values.data(), kCells * sizeof(Number), cudaMemcpyHostToDevice);
  }
  ~Array() { cudaFree(data); }
  operator Number*() const { return data; }

  void show(int count = 16) const {
    std::vector<Number> values(count);
    cudaMemcpy(values.data(), data, count * sizeof(Number), cudaMemcpyDeviceToHost);
    for (const Number value : values) printf(" %g", float(value) + 0.0f);
    printf("\n");
  }

  Number* data;
};

const float two = 2, three = 3, zero = 0;
const double two64 = 2, three64 = 3;

void vectors() {
  Array<float> x(2), y(3), a(7);
  Array<double> u(2), v(5), m(7);
  float number = -1;
  double number64 = -1;
  int index = -1;
  STATUS(cublasSaxpy(h, 5, &two, x, 1, y, 2)), y.show();
  STATUS(cublasDaxpy(h, 5, &two64, u, -2, v, 1)), v.show();
  STATUS(cublasSscal(h, 4, &three, x, 3)), x.show();
  STATUS(cublasDscal(h, 4, &three64, u, -1)), u.show();
  STATUS(cublasScopy(h, 4, x, 2, y, -1)), y.show();
  STATUS(cublasDswap(h, 3, u, 1, v, 2)), u.show(), v.show();
  STATUS(cublasSdot(h, 9, x, 1, y, 2, &number)), printf("%g\n", number);
  STATUS(cublasDdot(h, 9, u, -1, v, 1, &number64)), printf("%g\n", number64);
  STATUS(cublasSnrm2(h, 9, x, 2, &number)), printf("%.4f\n", number);
  STATUS(cublasDasum(h, 9, u, 1, &number64)), printf("%g\n", number64);
  STATUS(cublasIsamax(h, 20, a, 1, &index)), printf("%d\n", index);
  STATUS(cublasIdamin(h, 20, m, 2, &index)), printf("%d\n", index);
  STATUS(cublasIsamax(h, 0, a, 1, &index)), printf("%d\n", index);
  STATUS(cublasSasum(h, 5, x, -1, &number)), printf("%g\n", number);
  STATUS(cublasSdot(h, -1, x, 1, y, 1, &number)), printf("%g\n", number);
  STATUS(cublasSgemv(h, N, 3, 4, &two, a, 5, x, 1, &three, y, 2)), y.show();
  STATUS(cublasDgemv(h, T, 3, 4, &two64, m, 3, u, -1, &three64, v, 1)), v.show();
  STATUS(cublasSger(h, 3, 2, &two, x, 1, y, 2, a, 4)), a.show();

  cublasPointerMode_t mode;
  STATUS(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  STATUS(cublasGetPointerMode(h, &mode)), printf("%d\n", mode);
  STATUS(cublasSdot(h, 4, x, 1, x, 1, a)), a.show(2);
  STATUS(cublasSscal(h, 4, a, y, 1)), y.show(5);

  float host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  cudaStream_t stream, got;
  cudaStreamCreate(&stream);
  STATUS(cublasSetStream(h, stream));
  STATUS(cublasGetStream(h, &got)), printf("%d\n", got == stream);
  STATUS(cublasSetVector(4, sizeof(float), host, 2, x, 3)), x.show();
  STATUS(cublasSetMatrixAsync(2, 3, sizeof(float), host, 2, y, 4, stream)), y.show();
  STATUS(cublasGetVector(3, sizeof(float), x, 1, host, 1));
  STATUS(cublasGetMatrix(2, 2, sizeof(float), y, 4, host + 4, 2));
  for (const float value : host) printf(" %g", value);
  printf("\n");
}

void products() {
  Array<float> a(2), b(3), c(7);
  Array<double> a64(2), b64(3), c64(7);
  Array<__half> a16(2), b16(3), c16(7);
  Array<__nv_bfloat16> ab(2), bb(3), cb(7);
  Array<signed char> a8(2), b8(3);
  Array<int> c32(7);
  const __half two16 = two, three16 = three;
  const int one32 = 1;
  const cudaDataType F = CUDA_R_32F, H = CUDA_R_16F, B = CUDA_R_16BF;
  const cublasGemmAlgo_t any = CUBLAS_GEMM_DEFAULT;
  STATUS(cublasSgemm(h, N, N, 3, 2, 4, &two, a, 5, b, 4, &three, c, 4)), c.show();
  STATUS(cublasSgemm(h, N, N, 3, 2, 0, &two, a, 5, b, 4, &two, c, 4)), c.show();
  cudaMemset(c, 0xff, 6 * sizeof(float));
  STATUS(cublasSgemm(h, T, CUBLAS_OP_C, 3, 2, 4, &two, a, 5, b, 4, &zero, c, 3)), c.show();
  STATUS(cublasDgemm(h, N, T, 3, 2, 4, &two64, a64, 3, b64, 2, &three64, c64, 3)), c64.show();
  STATUS(cublasHgemm(h, T, N, 3, 2, 4, &two16, a16, 4, b16, 4, &three16, c16, 3)), c16.show();
  STATUS(cublasGemmEx(h, N, N, 4, 2, 4, &two, a16, H, 4, b16, H, 4, &zero, c, F, 4, CUBLAS_COMPUTE_32F, any)), c.show();
  STATUS(cublasGemmEx(h, N, N, 4, 2, 4, &two, ab, B, 4, bb, B, 4, &zero, cb, B, 4, F, any)), cb.show();
  STATUS(cublasGemmEx(h, N, T, 4, 2, 4, &two, a, F, 4, b, F, 4, &zero, c, F, 4, CUBLAS_COMPUTE_32F_FAST_TF32, any));
  c.show();
  STATUS(cublasGemmEx(h, T, N, 4, 4, 4, &one32, a8, CUDA_R_8I, 4, b8, CUDA_R_8I, 4, &one32, c32, CUDA_R_32I, 4,
                      CUBLAS_COMPUTE_32I, any));
  c32.show();
  STATUS(cublasSgemmEx(h, N, N, 2, 2, 4, &two, a16, H, 4, b16, H, 4, &zero, c16, H, 4)), c16.show();
  STATUS(cublasSgemmStridedBatched(h, N, N, 2, 2, 3, &two, a, 2, 6, b, 3, 0, &zero, c, 2, 5, 3)), c.show();
  STATUS(cublasGemmStridedBatchedEx(h, N, T, 2, 2, 3, &two16, a16, H, 2, 8, b16, H, 2, 8, &three16, c16, H, 2, 4, 2,
                                    CUBLAS_COMPUTE_16F, any));
  c16.show();
  double** each;
  cudaMalloc(&each, 6 * sizeof(double*));
  double* places[] = {a64, a64.data + 9, b64.data + 4, b64, c64.data + 8, c64};
  cudaMemcpy(each, places, sizeof(places), cudaMemcpyHostToDevice);
  STATUS(cublasDgemmBatched(h, N, N, 2, 2, 2, &two64, each, 2, each + 2, 2, &three64, each + 4, 2, 2)), c64.show();
  cudaFree(each);
  STATUS(cublasSgeam(h, T, N, 3, 2, &two, a, 2, &three, b, 3, c, 3)), c.show();
  STATUS(cublasSgeam(h, T, N, 3, 2, &two, a, 2, &zero, nullptr, 3, c, 3)), c.show();
  cublasMath_t math;
  STATUS(cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH));
  STATUS(cublasGetMathMode(h, &math)), printf("%d\n", math);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cublasSetStream(h, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  STATUS(cublasSscal(h, 3, &two, a, 1));
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&ready, graph);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(ready, stream);
  a.show(4);
}

void refused() {
  Array<float> a(2), b(3), c(7);
  float host[4];
  const cudaDataType F = CUDA_R_32F, H = CUDA_R_16F;
  const cublasGemmAlgo_t any = CUBLAS_GEMM_DEFAULT;
  STATUS(cublasSgemm(nullptr, N, N, 3, 2, 4, &two, a, 3, b, 4, &zero, c, 3));
  STATUS(cublasSgemm(h, cublasOperation_t(7), N, 3, 2, 4, &two, a, 3, b, 4, &zero, c, 3));
  STATUS(cublasSgemm(h, N, N, -3, 2, 4, &two, a, 3, b, 4, &zero, c, 3));
  STATUS(cublasSgemm(h, N, N, 3, 2, 4, &two, a, 2, b, 4, &zero, c, 3));
  STATUS(cublasSgemm(h, T, N, 3, 2, 4, &two, a, 3, b, 4, &zero, c, 3));
  STATUS(cublasSgemm(h, N, N, 3, 2, 4, &two, a, 3, b, 3, &zero, c, 3));
  STATUS(cublasSgemm(h, N, N, 3, 2, 4, &two, a, 3, b, 4, &zero, c, 2));
  STATUS(cublasSgemm(h, N, N, 0, 2, 4, &two, a, 3, b, 4, &zero, c, 3));
  STATUS(cublasSgemm(h, N, N, 3, 2, 4, nullptr, a, 3, b, 4, &zero, c, 3));
  STATUS(cublasGemmEx(h, N, N, 3, 2, 4, &two, a, F, 2, b, F, 4, &zero, c, F, 3, CUBLAS_COMPUTE_32F, any));
  STATUS(cublasGemmEx(h, N, N, 3, 2, 4, &two, a, H, 3, b, F, 4, &zero, c, F, 3, CUBLAS_COMPUTE_32F, any));
  STATUS(cublasGemmEx(h, N, N, 3, 2, 4, &two, a, F, 3, b, F, 4, &zero, c, F, 3, CUBLAS_COMPUTE_16F, any));
  STATUS(cublasGemmEx(h, N, N, 3, 2, 4, &two, a, F, 3, b, F, 4, &zero, c, H, 3, CUBLAS_COMPUTE_32F, any));
  STATUS(cublasSgemmStridedBatched(h, N, N, 2, 2, 3, &two, a, 1, 6, b, 3, 0, &zero, c, 2, 5, 3));
  STATUS(cublasSgemmStridedBatched(h, N, N, 2, 2, 3, &two, a, 2, 6, b, 3, 0, &zero, c, 2, 5, -1));
  STATUS(cublasSgemv(h, N, 3, 4, &two, a, 2, b, 1, &three, c, 1));
  STATUS(cublasSgemv(h, N, 3, 4, &two, a, 3, b, 0, &three, c, 1));
  STATUS(cublasSger(h, 3, 2, &two, a, 1, b, 1, c, 2));
  STATUS(cublasSgeam(h, N, N, 3, 2, &two, a, 2, &three, b, 3, c, 3));
  STATUS(cublasSetVector(4, 0, host, 1, a, 1));
  STATUS(cublasSetVector(4, sizeof(float), host, 0, a, 1));
  STATUS(cublasSetMatrix(2, 2, sizeof(float), host, 1, a, 2));
  STATUS(cublasSetPointerMode(h, cublasPointerMode_t(5)));
  STATUS(cublasDestroy(nullptr));
  SHOW(cudaGetLastError());
  STATUS(cublasSetVector(4, sizeof(float), host, 1, nullptr, 1));
  SHOW(cudaGetLastError());
  for (const int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99})
    printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)), cublasGetStatusString(cublasStatus_t(status)));
}

void host_pointer() {
  Array<float> y(3);
  std::vector<float> x(kCells);
  STATUS(cublasSaxpy(h, kCells, &two, x.data(), 1, y, 1));
  SHOW(cudaDeviceSynchronize());
  STATUS(cublasSscal(h, kCells, &two, y, 1));
}

int main(int, char** arguments) {
  STATUS(cublasCreate(&h));
  if (!strcmp(arguments[1], "vectors")) vectors();
  if (!strcmp(arguments[1], "products")) products();
  if (!strcmp(arguments[1], "refused")) refused();
  if (!strcmp(arguments[1], "host_pointer")) return host_pointer(), 0;
  STATUS(cublasDestroy(h));
}
