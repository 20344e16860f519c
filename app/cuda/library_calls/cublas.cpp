// cuBLAS's handles, their settings, and its copies.
#include "app/cuda/library_calls/cublas.h"

#include "app/cuda/transfer.h"

namespace warploom::runtime {
namespace {

constexpr Address kFirstBlasHandle = 0xb1a5'0000;

void copy_columns(Runtime& runtime, int rows, int columns, int size, Address from, int from_leading, Address to,
                  int to_leading, cudaStream_t stream) {
  require_for_library(rows >= 0 && columns >= 0 && size > 0 && from_leading > 0 && to_leading > 0,
                      CUBLAS_STATUS_INVALID_VALUE, "library.not_positive"_id);
  const auto bytes = [&](int count) { return uint64_t(count) * size; };
  const std::string_view call = runtime.call();
  const bool is_dense = rows == from_leading && rows == to_leading;
  const cudaExtent extent{bytes(rows) * (is_dense ? columns : 1), is_dense ? 1 : size_t(columns), 1};
  copy(runtime, {to, is_dense ? 0 : bytes(to_leading)}, {from, is_dense ? 0 : bytes(from_leading)}, extent,
       call.starts_with("cublasSet") ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
       {stream, call.ends_with("Async")});
}

template <typename... Stream>
void add_blas_copies(Calls& calls, std::initializer_list<const char*> vectors,
                     std::initializer_list<const char*> matrices) {
  for (const char* name : vectors) {
    calls.add_library_call(name, CUBLAS_STATUS_MAPPING_ERROR,
                           [](Runtime& runtime, int count, int size, Address from, int from_step, Address to,
                              int to_step, Stream... stream) {
                             copy_columns(runtime, 1, count, size, from, from_step, to, to_step,
                                          cudaStream_t{stream...});
                           });
  }
  for (const char* name : matrices) {
    calls.add_library_call(name, CUBLAS_STATUS_MAPPING_ERROR,
                           [](Runtime& runtime, int rows, int columns, int size, Address from, int from_leading,
                              Address to, int to_leading, Stream... stream) {
                             copy_columns(runtime, rows, columns, size, from, from_leading, to, to_leading,
                                          cudaStream_t{stream...});
                           });
  }
}

void add_blas_settings(BlasCalls& calls) {
  calls.add("cublasSetStream", [](const Blas& blas, cudaStream_t stream) { blas.settings.stream = stream; });
  calls.add("cublasGetStream",
            [](const Blas& blas, Pointer<cudaStream_t> stream) { blas.runtime.give(stream, blas.settings.stream); });
  calls.add("cublasSetPointerMode", [](const Blas& blas, unsigned mode) {
    blas.require(mode <= CUBLAS_POINTER_MODE_DEVICE, "", 2, "mode");
    blas.settings.pointers = cublasPointerMode_t(mode);
  });
  calls.add("cublasGetPointerMode", [](const Blas& blas, Pointer<cublasPointerMode_t> mode) {
    blas.runtime.give(mode, blas.settings.pointers);
  });
  calls.add("cublasSetMathMode", [](const Blas& blas, cublasMath_t mode) { blas.settings.math = mode; });
  calls.add("cublasGetMathMode",
            [](const Blas& blas, Pointer<cublasMath_t> mode) { blas.runtime.give(mode, blas.settings.math); });
  // These only help the real library to choose its kernels.
  calls.add("cublasSetAtomicsMode", [](const Blas&, int /*mode*/) {});
  calls.add("cublasSetWorkspace", [](const Blas&, Address /*memory*/, size_t /*bytes*/) {});
}

}  // namespace

Factor Blas::factor(const char* name, Address address, Element element) const {
  require(address != 0, "", 0, name);
  if (settings.pointers == CUBLAS_POINTER_MODE_DEVICE) return {.place = vector_at(name, address, element, 1, 1)};
  const std::string bytes = runtime.take_bytes(address, bytes_of(element));
  return {load_element(element, std::as_bytes(std::span(bytes)).data())};
}

void Blas::require(bool holds, std::string_view routine, int position, const char* parameter) const {
  if (!holds && !routine.empty())
    runtime.host.print(fmt::format(" ** On entry to {} parameter number {} had an illegal value\n", routine, position));
  const bool is_leading = std::string_view(parameter).starts_with("ld");
  require_for_library(holds, CUBLAS_STATUS_INVALID_VALUE,
                      {is_leading ? "library.small_leading"_id : "library.bad_parameter"_id, {{"name", parameter}}});
}

void Blas::give(double host_microseconds, const Message& label, const std::function<void(LibraryWork&)>& work) const {
  give_work(runtime, settings.stream, host_microseconds, label, work);
}

Blas::Settings& BlasCalls::settings_of(Handles& handles, Address handle) {
  require_for_library(handles.contains(handle), CUBLAS_STATUS_NOT_INITIALIZED, "library.no_handle"_id);
  return handles[handle];
}

BlasCalls::BlasCalls(Calls& calls) : calls_(calls) {
  calls.add_library_call("cublasCreate", CUBLAS_STATUS_NOT_INITIALIZED,
                         [handles = handles_, last = std::make_shared<Address>(kFirstBlasHandle)](
                             Runtime& runtime, Pointer<Address> handle) {
                           runtime.give(handle, handles->try_emplace(++*last).first->first);
                         });
  calls.add_library_call(
      "cublasDestroy", CUBLAS_STATUS_NOT_INITIALIZED,
      [handles = handles_](Runtime&, Address handle) { settings_of(*handles, handle), handles->erase(handle); },
      Calls::AfterAFault::works);
}

void add_cublas_calls(Calls& calls) {
  BlasCalls with_handles(calls);
  add_blas_settings(with_handles);
  add_vector_calls(with_handles);
  add_matrix_calls(with_handles);
  add_cublas_lt_calls(calls);
  add_blas_copies(calls, {"cublasSetVector", "cublasGetVector"}, {"cublasSetMatrix", "cublasGetMatrix"});
  add_blas_copies<cudaStream_t>(calls, {"cublasSetVectorAsync", "cublasGetVectorAsync"},
                                {"cublasSetMatrixAsync", "cublasGetMatrixAsync"});
  calls.add_library_call(
      "cublasGetVersion", CUBLAS_STATUS_INVALID_VALUE,
      [](Runtime& runtime, Address /*handle*/, Pointer<int> version) { runtime.give(version, CUBLAS_VERSION); });
}

}  // namespace warploom::runtime
