// cuBLASLt, on small whole numbers, so that every order of summing gives the same result.
// cases: products refused
// Flags: -lcublasLt -lcublas
#include <cublasLt.h>

#include <vector>

#include "show.h"

constexpr int kCells = 512;
cublasLtHandle_t handle;

template <typename Number>
struct Array {
  explicit Array(int seed) {
    cudaMallocManaged(&data, kCells * sizeof(Number));
    for (int i = 0; i < kCells; ++i) data[i] = Number(float((i * seed + 3) % 7 - 3));
  }
  ~Array() { cudaFree(data); }
  Number* data;
};

struct Job {
  const char* name;
  cublasOperation_t transa = CUBLAS_OP_N;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  int batches = 1;
  int rows_of_b = 4;
  int leading = 16;
};

template <typename Number>
void run(const Job& job, cudaDataType type) {
  Array<Number> a(2), b(3), c(4), d(0), bias(5);
  const bool turns = job.transa == CUBLAS_OP_T;
  const int shapes[3][2] = {{turns ? 4 : 8, turns ? 8 : 4}, {job.rows_of_b, 3}, {8, 3}};
  const int64_t stride = 128;
  cublasLtMatrixLayout_t layouts[3];
  for (int i = 0; i < 3; ++i) {
    cublasLtMatrixLayoutCreate(layouts + i, type, shapes[i][0], shapes[i][1], job.leading);
    cublasLtMatrixLayoutSetAttribute(layouts[i], CUBLASLT_MATRIX_LAYOUT_ORDER, &job.order, sizeof(job.order));
    cublasLtMatrixLayoutSetAttribute(layouts[i], CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &job.batches, sizeof(int));
    cublasLtMatrixLayoutSetAttribute(layouts[i], CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof(stride));
  }
  cublasLtMatmulDesc_t how;
  cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_TRANSA, &job.transa, sizeof(job.transa));
  cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE, &job.epilogue, sizeof(job.epilogue));
  if (job.epilogue & CUBLASLT_EPILOGUE_BIAS)
    cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.data, sizeof(bias.data));
  const float alpha = job.epilogue & CUBLASLT_EPILOGUE_GELU ? 0.125f : 2, beta = -1;
  const cublasStatus_t status = cublasLtMatmul(handle, how, &alpha, a.data, layouts[0], b.data, layouts[1], &beta, c.data,
                                               layouts[2], d.data, layouts[2], nullptr, nullptr, 0, 0);
  cudaDeviceSynchronize();
  printf("%s: %s", job.name, cublasGetStatusName(status));
  for (int i = 0; i < 160; ++i) {
    if (i % 16 < 8 && (i < 48 || i >= 128)) printf(" %.1f", float(d.data[i]) + 0.0501f);
  }
  printf("\n");
  for (cublasLtMatrixLayout_t it : layouts) cublasLtMatrixLayoutDestroy(it);
  cublasLtMatmulDescDestroy(how);
}

int main(int, char** arguments) {
  cublasLtCreate(&handle);
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
  const auto by_columns = CUBLASLT_ORDER_COL;
  const auto plain = CUBLASLT_EPILOGUE_DEFAULT;
  if (!strcmp(arguments[1], "products")) {
    run<float>({"plain"}, CUDA_R_32F);
    run<__half>({"halves", T}, CUDA_R_16F);
    run<float>({"by rows", N, CUBLASLT_ORDER_ROW}, CUDA_R_32F);
    run<float>({"by rows, turned", T, CUBLASLT_ORDER_ROW}, CUDA_R_32F);
    run<float>({"bias", T, by_columns, CUBLASLT_EPILOGUE_BIAS}, CUDA_R_32F);
    run<__half>({"relu", N, by_columns, CUBLASLT_EPILOGUE_RELU_BIAS}, CUDA_R_16F);
    run<float>({"gelu", N, by_columns, CUBLASLT_EPILOGUE_GELU_BIAS}, CUDA_R_32F);
    run<float>({"batches", N, by_columns, plain, 2}, CUDA_R_32F);
  } else {
    run<float>({"unlike shapes", N, by_columns, plain, 1, 5}, CUDA_R_32F);
    run<float>({"short columns", N, by_columns, plain, 1, 4, 4}, CUDA_R_32F);
  }
  cublasLtDestroy(handle);
}
