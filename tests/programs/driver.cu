// The driver API with NVRTC: a program that uses each family of calls, the codes of its errors, and both APIs together.
// cases: work errors mixed fault
// Flags: -lcuda -lnvrtc
#include <cuda.h>
#include <nvrtc.h>

#include <string>
#include <vector>

#include "show.h"

const char* name_of(CUresult result) {
  const char* name = "no name";
  cuGetErrorName(result, &name);
  return name;
}
#define TELL(...) printf("%s: %s\n", #__VA_ARGS__, name_of(__VA_ARGS__))
#define DO(...) \
  if (const CUresult result = __VA_ARGS__) printf("line %d: %s\n", __LINE__, name_of(result)), exit(1)

const char* kSource = R"(__device__ int calls = 40;
extern "C" __global__ void scale(int* values, int by, int count) {
  if (threadIdx.x == 0) ++calls;
  if (threadIdx.x < count) values[threadIdx.x] *= by;
}
extern "C" __global__ void sample(int* out, cudaTextureObject_t image) {
  out[threadIdx.x] = int(255 * tex2D<float>(image, threadIdx.x % 2, threadIdx.x / 2) + 0.5f);
}
__global__ void renamed() {}
)";

struct Compiled {
  std::string ptx, cubin;
};

Compiled compile() {
  nvrtcProgram program;
  const char* option = "-arch=sm_90";
  nvrtcCreateProgram(&program, kSource, "scale.cu", 0, nullptr, nullptr);
  printf("%s\n", nvrtcGetErrorString(nvrtcCompileProgram(program, 1, &option)));
  size_t ptx_bytes, cubin_bytes;
  nvrtcGetPTXSize(program, &ptx_bytes);
  nvrtcGetCUBINSize(program, &cubin_bytes);
  Compiled made{std::string(ptx_bytes, '\0'), std::string(cubin_bytes, '\0')};
  nvrtcGetPTX(program, &made.ptx[0]);
  nvrtcGetCUBIN(program, &made.cubin[0]);
  nvrtcDestroyProgram(&program);
  return made;
}

CUcontext start() {
  CUcontext context;
  DO(cuInit(0));
  DO(cuCtxCreate(&context, nullptr, 0, 0));
  return context;
}

CUfunction kernel_in(const std::string& code, const char* name, CUmodule* module) {
  CUfunction kernel;
  DO(cuModuleLoadData(module, code.data()));
  DO(cuModuleGetFunction(&kernel, *module, name));
  return kernel;
}

void show_device(const char* name, CUdeviceptr values, int count) {
  std::vector<int> copy(count);
  DO(cuMemcpyDtoH(copy.data(), values, count * sizeof(int)));
  show_values(name, copy.data(), count);
}

void sample_a_texture(CUmodule module, CUdeviceptr out) {
  const unsigned char pixels[] = {10, 20, 30, 40};
  const CUDA_ARRAY_DESCRIPTOR shape{2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource{};
  DO(cuArrayCreate(&resource.res.array.hArray, &shape));
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = pixels, copy.srcPitch = 2;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = resource.res.array.hArray;
  copy.WidthInBytes = copy.Height = 2;
  DO(cuMemcpy2D(&copy));
  const CUDA_TEXTURE_DESC sampling{};
  CUtexObject image;
  DO(cuTexObjectCreate(&image, &resource, &sampling, nullptr));
  CUfunction sample;
  DO(cuModuleGetFunction(&sample, module, "sample"));
  void* arguments[] = {&out, &image};
  DO(cuLaunchKernel(sample, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  show_device("sampled", out, 4);
  DO(cuTexObjectDestroy(image));
}

void work() {
  const CUcontext context = start();
  const Compiled code = compile();
  CUdeviceptr values;
  DO(cuMemAlloc(&values, 8 * sizeof(int)));
  DO(cuMemsetD32(values, 3, 8));
  DO(cuMemsetD16(values + 4, 1, 2));
  int by = 2, count = 6;
  void* arguments[] = {&values, &by, &count};

  CUmodule from_ptx, from_cubin;
  const CUfunction scale = kernel_in(code.cubin, "scale", &from_cubin);
  DO(cuLaunchKernel(kernel_in(code.ptx, "scale", &from_ptx), 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
  show_device("from PTX", values, 8);
  struct {
    CUdeviceptr values;
    int by, count;
  } packed{values, 5, 3};
  size_t packed_bytes = sizeof(packed);
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &packed_bytes, nullptr};
  DO(cuLaunchKernel(scale, 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra));
  show_device("from a cubin", values, 8);

  CUlibrary library;
  CUkernel kernel;
  CUstream stream;
  CUevent events[2];
  DO(cuLibraryLoadData(&library, code.cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  DO(cuLibraryGetKernel(&kernel, library, "scale"));
  DO(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  for (CUevent& event : events) DO(cuEventCreate(&event, 0));
  decltype(&cuLaunchKernelEx) launch;
  DO(cuGetProcAddress("cuLaunchKernelEx", (void**)&launch, 12000, 0, nullptr));
  const CUlaunchConfig configuration{1, 1, 1, 32, 1, 1, 0, stream};
  DO(cuEventRecord(events[0], stream));
  DO(launch(&configuration, (CUfunction)kernel, arguments, nullptr));
  DO(cuEventRecord(events[1], stream));
  DO(cuStreamSynchronize(stream));
  float milliseconds = 0;
  DO(cuEventElapsedTime(&milliseconds, events[0], events[1]));
  printf("took time: %d\n", milliseconds > 0);
  show_device("from a library", values, 8);

  CUdeviceptr calls, first;
  size_t bytes, offset;
  DO(cuModuleGetGlobal(&calls, &bytes, from_cubin, "calls"));
  show_device("each module has its own variable", calls, bytes / sizeof(int));
  DO(cuMemGetAddressRange(&first, &bytes, values + 12));
  printf("range: %d %zu\n", first == values, bytes);
  DO(cuFuncGetParamInfo(scale, 2, &offset, &bytes));
  printf("parameter: %zu %zu\n", offset, bytes);
  int figures[5];
  DO(cuFuncGetAttribute(&figures[0], CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, scale));
  DO(cuFuncGetAttribute(&figures[1], CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, scale));
  DO(cuOccupancyMaxPotentialBlockSize(&figures[2], &figures[3], scale, nullptr, 0, 0));
  DO(cuPointerGetAttribute(&figures[4], CU_POINTER_ATTRIBUTE_MEMORY_TYPE, values));
  show_values("figures", figures, 5);
  sample_a_texture(from_cubin, values);
  DO(cuCtxDestroy(context));
}

void errors() {
  CUdeviceptr values;
  CUdevice device;
  CUcontext context, popped;
  CUmodule module;
  CUfunction kernel;
  int number;
  TELL(cuDeviceGet(&device, 0));
  TELL(cuMemAlloc(&values, 4));
  TELL(cuInit(1));
  TELL(cuInit(0));
  TELL(cuDeviceGet(&device, 5));
  TELL(cuMemAlloc(&values, 4));
  TELL(cuCtxGetDevice(&device));
  TELL(cuCtxPopCurrent(&popped));
  TELL(cuDevicePrimaryCtxRelease(0));
  TELL(cuCtxCreate(&context, nullptr, 0, 0));
  TELL(cuMemAlloc(&values, 0));
  TELL(cuMemAlloc(&values, size_t(1) << 42));
  TELL(cuMemAlloc(&values, 16));
  TELL(cuMemsetD32(values + 2, 0, 1));
  TELL(cuMemsetD32(values, 0, 4));
  TELL(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CUdeviceptr(&number)));
  TELL(cuMemGetAddressRange(nullptr, nullptr, CUdeviceptr(&number)));
  TELL(cuMemFree(values + 4));
  TELL(cuModuleLoad(&module, "no such file"));
  TELL(cuModuleLoadData(&module, "no code at all"));
  TELL(cuModuleLoadData(&module, ".version 8.0\n.target sm_90\n.address_size 64\n.entry a() { wrong; }"));
  TELL(cuModuleLoadData(&module, compile().cubin.data()));
  TELL(cuModuleGetFunction(&kernel, module, "renamed"));
  TELL(cuModuleGetGlobal(&values, nullptr, module, "absent"));
  TELL(cuModuleGetFunction(&kernel, module, "scale"));
  void* arguments[] = {&values, &number, &number};
  TELL(cuLaunchKernel(kernel, 1, 1, 1, 2000, 1, 1, 0, nullptr, arguments, nullptr));
  TELL(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 60000, nullptr, arguments, nullptr));
  TELL(cuLaunchKernel(nullptr, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
  TELL(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr));
  char packed[64] = {};
  for (size_t bytes : {0, 8, 16, 20, 64}) {
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, nullptr};
    printf("%zu bytes: %s\n", bytes, name_of(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra)));
  }
  TELL(cuCtxPushCurrent(context));
  TELL(cuCtxDestroy(context));
  TELL(cuMemAlloc(&values, 4));
  TELL(cuCtxPopCurrent(&popped));
  TELL(cuCtxSynchronize());
  printf("%s\n", name_of(CUresult(12345)) == nullptr ? "no name" : "a name");
}

void mixed() {
  int* values;
  CUcontext current, primary;
  SHOW(cudaMalloc(&values, 4 * sizeof(int)));
  DO(cuCtxGetCurrent(&current));
  DO(cuDevicePrimaryCtxRetain(&primary, 0));
  printf("the runtime's context is the primary one: %d\n", current == primary);
  DO(cuDevicePrimaryCtxRelease(0));
  DO(cuMemsetD32(CUdeviceptr(values), 7, 4));
  show_device("values", CUdeviceptr(values), 4);
  CUdevice device;
  TELL(cuDeviceGet(&device, 5));
  SHOW(cudaGetLastError());
  SHOW(cudaFree(values));
}

void fault() {
  const CUcontext context = start();
  CUmodule module;
  CUdeviceptr values = 8;
  int count = 1;
  void* arguments[] = {&values, &count, &count};
  TELL(cuLaunchKernel(kernel_in(compile().cubin, "scale", &module), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  TELL(cuCtxSynchronize());
  TELL(cuMemAlloc(&values, 4));
  TELL(cuDeviceGetCount(&count));
  TELL(cuCtxDestroy(context));
}

int main(int, char** words) {
  const std::string which = words[1];
  which == "work" ? work() : which == "errors" ? errors() : which == "mixed" ? mixed() : fault();
}
