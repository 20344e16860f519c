#include "gpu/worker/program/driver.h"

namespace warploom::gpu {
namespace {

const char* meaning_of(CUresult result) {
  switch (result) {
    case CUDA_ERROR_NO_DEVICE: return "the driver found no GPU";
    case CUDA_ERROR_INVALID_DEVICE: return "there is no GPU with that number";
    case CUDA_ERROR_STUB_LIBRARY: return "there is no NVIDIA driver, only the toolkit's stub of it";
    case CUDA_ERROR_OUT_OF_MEMORY: return "the GPU has too little free memory for these buffers";
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return "the driver is too old for this compiler's code: update it, or set WARPLOOM_CUDA to a toolkit of its age";
    case CUDA_ERROR_ILLEGAL_ADDRESS: return "the kernel faulted on the GPU: it used an address outside its memory";
    case CUDA_ERROR_MISALIGNED_ADDRESS: return "the kernel faulted on the GPU: it used a misaligned address";
    case CUDA_ERROR_ASSERT: return "the kernel failed an assertion on the GPU";
    case CUDA_ERROR_LAUNCH_TIMEOUT: return "the display's watchdog stopped the kernel";
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return "a block needs more registers or shared memory than this GPU has";
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
      return "the kernel synchronises its grid, and not all its blocks fit on this GPU at once";
    default: return nullptr;
  }
}

}  // namespace

const os::Library& driver() try {
  static const os::Library library("libcuda.so.1");
  return library;
} catch (const InputError&) {
  refuse("there is no NVIDIA driver on this machine (libcuda.so.1 was not found)");
}

void check(CUresult result, const char* call) {
  if (result == CUDA_SUCCESS) return;
  const char* name = nullptr;
  const char* meaning = meaning_of(result);
  WARPLOOM_FIND(driver(), cuGetErrorName)(result, &name);
  if (meaning == nullptr) WARPLOOM_FIND(driver(), cuGetErrorString)(result, &meaning);
  refuse("{} ({} from {})", meaning != nullptr ? meaning : "the driver failed",
         name != nullptr ? name : "an unknown error", call);
}

}  // namespace warploom::gpu
