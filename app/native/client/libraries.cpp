// The functions of cuBLAS and cuRAND, as a program links against them.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <curand.h>

#include "app/cuda/call_names.h"
#include "app/native/client/forward.h"

namespace warploom::runtime::client {
namespace {

struct BlasStatus {
  cublasStatus_t status;
  const char* name;
  const char* text;
};

BlasStatus describe(cublasStatus_t status) {
#define STATUS(name, text) \
  BlasStatus { CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text }
  constexpr std::array kStatuses{
      STATUS(SUCCESS, "success"),
      STATUS(NOT_INITIALIZED, "the library was not initialized"),
      STATUS(ALLOC_FAILED, "the resource allocation failed"),
      STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
      STATUS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
      STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
      STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
      STATUS(INTERNAL_ERROR, "an internal operation failed"),
      STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
      STATUS(LICENSE_ERROR, "the license check failed")};
#undef STATUS
  for (const BlasStatus& it : kStatuses) {
    if (it.status == status) return it;
  }
  return {status, "unrecognized status", "unrecognized status"};
}

}  // namespace
}  // namespace warploom::runtime::client

using warploom::runtime::client::ask;
using warploom::runtime::client::result_of;
using warploom::runtime::client::type_of;

// The header turns many of the names into ones that end in _v2.
#define FORWARD_TO_LIBRARY(name) FORWARD_AS(name, name, find_##name, #name)

// NOLINTBEGIN(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name): NVIDIA's own
extern "C" {

WARPLOOM_FOR_EACH_LIBRARY_CALL(
    FORWARD_TO_LIBRARY)  // NOLINT(misc-use-anonymous-namespace): an ifunc needs the plain name

const char* cublasGetStatusName(cublasStatus_t status) { return warploom::runtime::client::describe(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return warploom::runtime::client::describe(status).text; }

// A handle of cuBLASLt's holds nothing that matters here.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  static char any = 0;
  if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *handle = reinterpret_cast<cublasLtHandle_t>(&any);
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t /*handle*/) { return CUBLAS_STATUS_SUCCESS; }

// The header overloads these three, so their types cannot be taken from it.
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                            int k, const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                            cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  return ask<cublasStatus_t>(__func__, handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                             c_type, ldc, compute, algorithm);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                                   int n, int k, const void* alpha, const void* const* a, cudaDataType a_type, int lda,
                                   const void* const* b, cudaDataType b_type, int ldb, const void* beta, void* const* c,
                                   cudaDataType c_type, int ldc, int count, cublasComputeType_t compute,
                                   cublasGemmAlgo_t algorithm) {
  return ask<cublasStatus_t>(__func__, handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                             c_type, ldc, count, compute, algorithm);
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                          int m, int n, int k, const void* alpha, const void* a, cudaDataType a_type,
                                          int lda, long long stride_a, const void* b, cudaDataType b_type, int ldb,
                                          long long stride_b, const void* beta, void* c, cudaDataType c_type, int ldc,
                                          long long stride_c, int count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm) {
  return ask<cublasStatus_t>(__func__, handle, transa, transb, m, n, k, alpha, a, a_type, lda, stride_a, b, b_type, ldb,
                             stride_b, beta, c, c_type, ldc, stride_c, count, compute, algorithm);
}
}
// NOLINTEND(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name)
