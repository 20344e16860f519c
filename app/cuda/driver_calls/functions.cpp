// Launching a kernel through the driver, and asking about it.
#include "app/cuda/driver_calls/table.h"

namespace warploom::runtime {
namespace {

static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));

// In place of a pointer to each argument, a program may give them all in one buffer.
std::optional<std::string> packed_arguments(Runtime& runtime, Pointer<Address> extra) {
  if (extra.address == 0) return std::nullopt;
  Address buffer = 0;
  size_t bytes = 0;
  for (; runtime.take(extra) != CU_LAUNCH_PARAM_END_AS_INT; extra = extra + 2) {
    const Address key = runtime.take(extra);
    const Address value = runtime.take(extra + 1);
    require_argument(key <= CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, "cuda.bad_value"_id);
    if (key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) buffer = value;
    if (key == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) bytes = runtime.take(Pointer<size_t>{value});
  }
  constexpr size_t kMostParameterBytes = 32 << 10;
  require_argument(bytes <= kMostParameterBytes, "cuda.bad_value"_id);
  return runtime.take_bytes(buffer, bytes);
}

void launch_with(Runtime& runtime, Address function, const cudaLaunchConfig_t& sizes, Address arguments,
                 Pointer<Address> extra, LaunchAttributes attributes) {
  require_argument(arguments == 0 || extra.address == 0, "driver_api.arguments_twice"_id);
  attributes.packed_arguments = packed_arguments(runtime, extra);
  launch_kernel(runtime, {sizes.stream, true}, function, sizes, arguments, attributes);
}

cudaLaunchConfig_t configuration_at(Runtime& runtime, Pointer<CUlaunchConfig> pointer) {
  const CUlaunchConfig it = runtime.take(pointer);
  return {{it.gridDimX, it.gridDimY, it.gridDimZ},
          {it.blockDimX, it.blockDimY, it.blockDimZ},
          it.sharedMemBytes,
          it.hStream,
          reinterpret_cast<cudaLaunchAttribute*>(it.attrs),
          it.numAttrs};
}

void give_function_attribute(Runtime& runtime, Pointer<int> value, unsigned attribute, Address function) {
  const cudaFuncAttributes it = attributes_of_kernel(runtime, function);
  // In the order of CUfunction_attribute
  const std::array all{it.maxThreadsPerBlock,
                       int(it.sharedSizeBytes),
                       int(it.constSizeBytes),
                       int(it.localSizeBytes),
                       it.numRegs,
                       it.ptxVersion,
                       it.binaryVersion,
                       it.cacheModeCA,
                       it.maxDynamicSharedSizeBytes,
                       it.preferredShmemCarveout,
                       it.clusterDimMustBeSet,
                       it.requiredClusterWidth,
                       it.requiredClusterHeight,
                       it.requiredClusterDepth,
                       it.nonPortableClusterSizeAllowed,
                       it.clusterSchedulingPolicyPreference};
  require_argument(attribute < all.size(), "cuda.no_attribute"_id);
  runtime.give(value, all[attribute]);
}

// Programs count the parameters by asking until this fails, so that is no mistake.
cudaError_t give_parameter(Runtime& runtime, Address function, size_t index, Pointer<size_t> offset,
                           Pointer<size_t> bytes) {
  const std::vector<Parameter>& all = runtime.modules.function(function, runtime.current_device()).parameters;
  if (index >= all.size()) return cudaErrorInvalidValue;
  runtime.give(offset, all[index].offset);
  if (bytes.address != 0) runtime.give(bytes, all[index].bytes);
  return cudaSuccess;
}

void add_driver_launches(DriverTable& table) {
  table.add("cuLaunchKernel", [](Runtime& runtime, Address function, dim3 grid, dim3 block, unsigned shared_bytes,
                                 cudaStream_t stream, Address arguments, Pointer<Address> extra) {
    launch_with(runtime, function, {grid, block, shared_bytes, stream}, arguments, extra, {});
  });
  table.add("cuLaunchCooperativeKernel", [](Runtime& runtime, Address function, dim3 grid, dim3 block,
                                            unsigned shared_bytes, cudaStream_t stream, Address arguments) {
    launch_with(runtime, function, {grid, block, shared_bytes, stream}, arguments, {}, {.is_cooperative = true});
  });
  table.add("cuLaunchKernelEx", [](Runtime& runtime, Pointer<CUlaunchConfig> configuration, Address function,
                                   Address arguments, Pointer<Address> extra) {
    const cudaLaunchConfig_t it = configuration_at(runtime, configuration);
    launch_with(runtime, function, it, arguments, extra, attributes_of(runtime, it));
  });
  // PyCUDA calls this before each launch, which then gives the block again.
  table.add("cuFuncSetBlockShape", [](Runtime&, Address, dim3) {});
}

}  // namespace

void add_function_calls(DriverTable& table) {
  add_driver_launches(table);
  table.add("cuFuncGetAttribute", give_function_attribute);
  table.add_like("cuFuncSetAttribute", "cudaFuncSetAttribute");
  table.add_like("cuFuncSetCacheConfig", "cudaFuncSetCacheConfig");
  table.add(
      "cuKernelGetAttribute",
      [](Runtime& runtime, Pointer<int> value, unsigned attribute, Address kernel, int /*device*/) {
        give_function_attribute(runtime, value, attribute, kernel);
      },
      DriverTable::Needs::start);
  table.add(
      "cuKernelSetAttribute",
      [](Runtime& runtime, int attribute, int value, Address kernel, int /*device*/) {
        set_attribute(runtime, kernel, attribute, value);
      },
      DriverTable::Needs::start);
  table.add("cuKernelSetCacheConfig", [](Runtime& runtime, Address kernel, unsigned cache, int device) {
    runtime.require_device(device);
    runtime.modules.function(kernel, device).cache = cache_preference(cache);
  });
  for (const char* name : {"cuFuncGetParamInfo", "cuKernelGetParamInfo"}) table.add(name, give_parameter);
  table.add_like("cuOccupancyMaxActiveBlocksPerMultiprocessor", "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
  table.add_like("cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
                 "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags");
  table.add("cuOccupancyMaxActiveClusters",
            [](Runtime& runtime, Pointer<int> count, Address function, Pointer<CUlaunchConfig> configuration) {
              runtime.give(count, resident_clusters_of(runtime, function, configuration_at(runtime, configuration)));
            });
}

}  // namespace warploom::runtime
