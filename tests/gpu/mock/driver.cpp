// Stands in for NVIDIA's libcuda.so.1. It has memory and one stream, and its kernels do nothing.
//
// The environment says what it pretends to be:
//   MOCK_GPU, MOCK_ARCHITECTURE, MOCK_DRIVER_VERSION   an H100 with a driver for CUDA 13.0, unless they are set
//   MOCK_INIT_RESULT, MOCK_KERNEL_RESULT               a CUresult to fail with
//   MOCK_BLOCKING, CUDA_LAUNCH_BLOCKING                a launch returns only when its kernel has run
//   MOCK_ENDLESS                                       kernels never end
//   MOCK_LOG                                           a file in which to note tensor maps and launches of clusters
#include <cuda.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>

namespace {

// What a time between two events includes: a kernel, and the driver's own work unless the stream was held.
constexpr float kKernelMilliseconds = 0.002F;
constexpr float kDriverMilliseconds = 0.005F;

const volatile cuuint32_t* awaited_word = nullptr;
cuuint32_t awaited_value = 0;
bool was_held = false;

int setting(const char* name, int otherwise = 0) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : otherwise;
}

std::ofstream notes() {
  const char* path = std::getenv("MOCK_LOG");
  return std::ofstream(path != nullptr ? path : "", std::ios::app);
}

bool is_held() { return awaited_word != nullptr && *awaited_word < awaited_value; }

CUresult drain() {
  while (is_held() || setting("MOCK_ENDLESS") != 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return CUresult(setting("MOCK_KERNEL_RESULT"));
}

void* memory_at(CUdeviceptr address) { return reinterpret_cast<void*>(address); }  // NOLINT(performance-no-int-to-ptr)

template <typename Place, typename Value>
CUresult give(Place* place, Value value) {
  *place = value;
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuInit(unsigned) { return CUresult(setting("MOCK_INIT_RESULT")); }
CUresult cuDriverGetVersion(int* version) { return give(version, setting("MOCK_DRIVER_VERSION", 13000)); }
CUresult cuGetErrorName(CUresult, const char** name) { return give(name, "CUDA_ERROR_OF_THE_MOCK"); }
CUresult cuGetErrorString(CUresult, const char** words) { return give(words, "the mock's own words"); }
CUresult cuDeviceGet(CUdevice* device, int number) { return number == 0 ? give(device, 0) : CUDA_ERROR_INVALID_DEVICE; }
CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice) { return CUDA_SUCCESS; }
CUresult cuGetExportTable(const void**, const CUuuid*) { return CUDA_ERROR_NOT_SUPPORTED; }  // NVRTC 12 asks
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }

CUresult cuDeviceGetName(char* name, int room, CUdevice) {
  const char* chosen = std::getenv("MOCK_GPU");
  std::strncpy(name, chosen != nullptr ? chosen : "Mock H100", room - 1);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  const int architecture = setting("MOCK_ARCHITECTURE", 90);
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return give(value, architecture / 10);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return give(value, architecture % 10);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return give(value, 132);
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return give(value, 2048);
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return give(value, 32);
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR: return give(value, 65536);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: return give(value, 228 << 10);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return give(value, 227 << 10);
    case CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK: return give(value, 1024);
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return give(value, 50 << 20);
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: return give(value, 1'980'000);
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return give(value, 2'619'000);
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return give(value, 5120);
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) { return give(address, CUdeviceptr(std::calloc(bytes, 1))); }
CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned) { return give(memory, std::calloc(bytes, 1)); }
CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* memory, unsigned) {
  return give(address, CUdeviceptr(memory));
}

CUresult cuMemFree(CUdeviceptr address) {
  std::free(memory_at(address));
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  std::memcpy(memory_at(to), from, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  std::memcpy(to, memory_at(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t bytes) {
  std::memset(memory_at(to), value, bytes);
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule*, const void*) { return CUDA_SUCCESS; }
CUresult cuModuleGetFunction(CUfunction*, CUmodule, const char*) { return CUDA_SUCCESS; }
CUresult cuModuleGetGlobal(CUdeviceptr*, size_t*, CUmodule, const char*) { return CUDA_ERROR_NOT_FOUND; }
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute, CUfunction) { return give(value, 16); }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction, int, size_t) { return give(blocks, 2); }

CUresult cuStreamWaitValue32(CUstream, CUdeviceptr address, cuuint32_t value, unsigned) {
  awaited_word = static_cast<cuuint32_t*>(memory_at(address));
  return give(&awaited_value, value);
}

CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream,
                        void**, void**) {
  return setting("MOCK_BLOCKING") != 0 || setting("CUDA_LAUNCH_BLOCKING") != 0 ? drain() : CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction, void**, void**) {
  const auto& cluster = config->attrs[0].value.clusterDim;
  notes() << "clusters of " << cluster.x << " by " << cluster.y << "\n";
  return CUDA_SUCCESS;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void* start, const cuuint64_t* sizes,
                                const cuuint64_t* strides, const cuuint32_t* box, const cuuint32_t*,
                                CUtensorMapInterleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion,
                                CUtensorMapFloatOOBfill) {
  notes() << "a map of " << sizes[1] << " by " << sizes[0] << ", rows " << strides[0] << " apart, box " << box[1]
          << " by " << box[0] << ", swizzle " << swizzle << "\n";
  return start != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamSynchronize(CUstream) { return drain(); }
CUresult cuEventCreate(CUevent*, unsigned) { return CUDA_SUCCESS; }
CUresult cuEventRecord(CUevent, CUstream) { return give(&was_held, is_held()); }

// A driver for CUDA 12 has only the function's first name.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent, CUevent) {
  return give(milliseconds, kKernelMilliseconds + (was_held ? 0 : kDriverMilliseconds));
}
