#include "gpu/worker/program/driver.h"

#include "sim/os/system.h"

namespace warploom::gpu {
namespace {

// Empty where the driver's own words must do.
Message meaning_of(CUresult result) {
  switch (result) {
    case CUDA_ERROR_NO_DEVICE: return "driver.no_gpu"_id;
    case CUDA_ERROR_INVALID_DEVICE: return "driver.no_such_gpu"_id;
    case CUDA_ERROR_STUB_LIBRARY: return "driver.stub"_id;
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return "driver.mismatch"_id;
    case CUDA_ERROR_OUT_OF_MEMORY: return "driver.out_of_memory"_id;
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return "driver.too_old"_id;
    case CUDA_ERROR_ILLEGAL_ADDRESS: return "driver.illegal_address"_id;
    case CUDA_ERROR_MISALIGNED_ADDRESS: return "driver.misaligned_address"_id;
    case CUDA_ERROR_ASSERT: return "driver.assertion"_id;
    case CUDA_ERROR_LAUNCH_TIMEOUT: return "driver.watchdog"_id;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return "driver.block_too_large"_id;
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE: return "driver.grid_too_large"_id;
    default: return {};
  }
}

FailureCause cause_of(CUresult result) {
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_INVALID_DEVICE) return FailureCause::no_gpu;
  return result == CUDA_ERROR_STUB_LIBRARY ? FailureCause::no_driver : FailureCause::other;
}

Message drivers_words(CUresult (*ask)(CUresult, const char**), CUresult result, MessageId otherwise) {
  const char* words = nullptr;
  ask(result, &words);
  return words != nullptr ? Message::as_is(words) : otherwise;
}

}  // namespace

const os::Library& driver() try {
  static const os::Library library(os::kIsWindows ? "nvcuda.dll" : "libcuda.so.1");
  return library;
} catch (const InputError&) {
  throw DriverError("driver.missing"_id, FailureCause::no_driver);
}

void check(CUresult result, const char* call) {
  if (result == CUDA_SUCCESS) return;
  Message meaning = meaning_of(result);
  if (meaning.empty()) meaning = drivers_words(WARPLOOM_FIND(driver(), cuGetErrorString), result, "driver.failed"_id);
  const Message name = drivers_words(WARPLOOM_FIND(driver(), cuGetErrorName), result, "driver.unknown_error"_id);
  throw DriverError({"driver.error"_id, {{"meaning", meaning}, {"name", name}, {"call", call}}}, cause_of(result));
}

}  // namespace warploom::gpu
