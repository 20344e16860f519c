// Registering device code, launching kernels, and asking about them.
#include "app/cuda/calls/calls.h"
#include "app/cuda/clusters.h"
#include "app/cuda/launcher.h"
#include "app/cuda/residence.h"
#include "sim/device/occupancy.h"

namespace warploom::runtime {
namespace {

Function& kernel_of_threads(Runtime& runtime, Address stub) {
  Function& function = runtime.modules.function(stub, runtime.current_device());
  if (!function.kernel) refuse("cuda.not_for_tiles"_id, {{"call", runtime.call()}, {"kernel", function.name()}});
  return function;
}

std::string parameters_for(Runtime& runtime, const Function& function, Pointer<Address> argument,
                           const std::optional<std::string>& packed) {
  if (const uint32_t wanted = end_of(function.parameters); packed) {
    const Message why("driver_api.argument_bytes"_id,
                      {{"given", packed->size()}, {"kernel", function.name()}, {"wanted", wanted}});
    if (packed->empty() && wanted > 0) fail(cudaErrorInvalidValue, FindingKind::failed_launch, why);
    if (packed->size() > round_up(wanted, 8)) fail(cudaErrorLaunchOutOfResources, FindingKind::failed_launch, why);
    // An H100 launches with too few.
    if (packed->size() < wanted)
      runtime.report(FindingKind::failed_launch, Severity::error, {"driver_api.too_few_bytes"_id, {{"why", why}}});
    return (*packed + std::string(wanted, '\0')).substr(0, wanted);
  }
  std::string parameters;
  for (const Parameter& it : function.parameters) {
    parameters.resize(it.offset);
    parameters += runtime.take_bytes(runtime.take(std::exchange(argument, argument + 1)), it.bytes);
  }
  return parameters;
}

void add_launches(Calls& calls) {
  for (const char* name : {"<<<>>>", "cudaLaunchKernel", "cudaLaunchCooperativeKernel"}) {
    calls.add(name, [](Runtime& runtime, Address stub, dim3 grid, dim3 block, Address arguments, size_t shared_bytes,
                       cudaStream_t stream) {
      launch_kernel(runtime, {stream, true}, stub, {grid, block, shared_bytes}, arguments,
                    {runtime.call() == "cudaLaunchCooperativeKernel"});
    });
  }
  calls.add("cudaLaunchKernelExC",
            [](Runtime& runtime, Pointer<cudaLaunchConfig_t> pointer, Address stub, Address arguments) {
              const cudaLaunchConfig_t it = runtime.take(pointer);
              launch_kernel(runtime, {it.stream, true}, stub, it, arguments, attributes_of(runtime, it));
            });
}

void add_registration(Calls& calls) {
  calls.accept<Address>("__cudaRegisterFatBinary");
  calls.add(
      "__cudaInitModule", [](Runtime& runtime, Address binary) { runtime.modules.initialise(binary); },
      Calls::AfterAFault::works);
  calls.add("__cudaRegisterFunction", [](Runtime& runtime, Address binary, Address stub, Address name, size_t letters) {
    runtime.modules.add_function(binary, stub, runtime.take_bytes(name, letters));
  });
  calls.add("__cudaRegisterVar",
            [](Runtime& runtime, Address binary, Address shadow, Address name, size_t letters, size_t bytes) {
              runtime.modules.add_variable(binary, shadow, runtime.take_bytes(name, letters), bytes);
            });
  calls.add("__cudaRegisterManagedVar", [](Runtime& runtime, Address binary, Pointer<Address> pointer, Address name,
                                           size_t letters, size_t bytes) {
    runtime.give(pointer, runtime.modules.add_managed_variable(binary, runtime.take_bytes(name, letters), bytes));
  });
}

void give_occupancy(Runtime& runtime, Pointer<int> blocks, Address stub, int threads, size_t shared_bytes) {
  const Function& function = kernel_of_threads(runtime, stub);
  require_argument(threads > 0, "cuda.no_threads"_id);
  runtime.give(blocks, blocks_per_sm(runtime.gpu, function, threads, shared_bytes,
                                     carveout_of(function, runtime.settings.cache)));
}

void give_largest_cluster(Runtime& runtime, Pointer<int> size, Address stub,
                          Pointer<cudaLaunchConfig_t> configuration) {
  const Function& function = kernel_of_threads(runtime, stub);
  cluster_for(function, attributes_of(runtime, runtime.take(configuration)).cluster);
  runtime.give(size, runtime.gpu.architecture < kFirstWithClusters ? 0 : largest_cluster(function));
}

}  // namespace

LaunchAttributes attributes_of(Runtime& runtime, const cudaLaunchConfig_t& configuration) {
  LaunchAttributes all;
  for (unsigned i = 0; i < configuration.numAttrs; ++i) {
    const cudaLaunchAttribute attribute = runtime.take(Pointer<cudaLaunchAttribute>{Address(configuration.attrs + i)});
    all.is_cooperative |= attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension && attribute.val.clusterDim.x != 0)
      all.cluster = std::bit_cast<Dim3>(attribute.val.clusterDim);
  }
  return all;
}

cudaFuncAttributes attributes_of_kernel(Runtime& runtime, Address stub) {
  const Function& function = kernel_of_threads(runtime, stub);
  const Kernel& kernel = *function.kernel;
  size_t constant_bytes = 0;
  for (const ptx::Variable& variable : kernel.module->variables)
    constant_bytes += variable.space == ptx::Space::constant ? variable.bytes : 0;
  const Dim3 cluster = required_cluster(function).value_or(Dim3{0, 0, 0});
  return {.sharedSizeBytes = size_t(kernel.code.static_shared_bytes),
          .constSizeBytes = constant_bytes,
          .localSizeBytes = size_t(kernel.code.local_bytes),
          .maxThreadsPerBlock = most_threads(runtime.gpu, function),
          .numRegs = kernel.code.registers,
          .ptxVersion = kernel.module->architecture,
          .binaryVersion = runtime.gpu.architecture,
          .maxDynamicSharedSizeBytes = function.most_dynamic_shared_bytes,
          .preferredShmemCarveout = function.carveout,
          .clusterDimMustBeSet = int(kernel.entry().needs_a_cluster),
          .requiredClusterWidth = int(cluster.x),
          .requiredClusterHeight = int(cluster.y),
          .requiredClusterDepth = int(cluster.z),
          .nonPortableClusterSizeAllowed = int(function.allows_large_clusters)};
}

void set_attribute(Runtime& runtime, Address stub, int attribute, int value) {
  Function& function = kernel_of_threads(runtime, stub);
  require_argument(attribute >= cudaFuncAttributeMaxDynamicSharedMemorySize && attribute < cudaFuncAttributeMax &&
                       attribute != cudaFuncAttributeClusterDimMustBeSet,
                   "cuda.no_attribute"_id);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    require_argument(
        value >= 0 && value <= runtime.gpu.shared_bytes_per_block - function.kernel->code.static_shared_bytes,
        {"cuda.most_shared"_id, {{"most", runtime.gpu.shared_bytes_per_block}}});
    function.most_dynamic_shared_bytes = value;
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require_argument(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                     "cuda.bad_value"_id);
    function.carveout = value;
  } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
    function.allows_large_clusters = value != 0;
  } else if (attribute >= cudaFuncAttributeRequiredClusterWidth && attribute <= cudaFuncAttributeRequiredClusterDepth) {
    require_argument(value >= 0 && !function.kernel->entry().required_cluster, "cuda.bad_value"_id);
    function.cluster.at(attribute - cudaFuncAttributeRequiredClusterWidth) = value;
  }
}

int resident_clusters_of(Runtime& runtime, Address stub, const cudaLaunchConfig_t& it) {
  const Function& function = kernel_of_threads(runtime, stub);
  const std::optional<Dim3> asked = attributes_of(runtime, it).cluster;
  const uint64_t size = cluster_for(function, asked).volume();
  const int blocks = blocks_per_sm(runtime.gpu, function, std::bit_cast<Dim3>(it.blockDim).volume(),
                                   it.dynamicSmemBytes, carveout_of(function, runtime.settings.cache));
  const bool fits = (asked || required_cluster(function)) && size > 0 && size <= uint64_t(largest_cluster(function));
  return fits ? resident_clusters(runtime.gpu, blocks, int(size)) : 0;
}

void launch_kernel(Runtime& runtime, const Queue& queue, Address stub, const cudaLaunchConfig_t& sizes,
                   Address arguments, const LaunchAttributes& attributes) {
  const int stream = runtime.stream(queue.stream).number;
  if (runtime.timeline.device_of(stream) != runtime.current_device()) {
    fail(cudaErrorInvalidResourceHandle, FindingKind::other_device,
         {"cuda.other_devices_stream"_id,
          {{"owner", runtime.timeline.device_of(stream)}, {"device", runtime.current_device()}}});
  }
  Function& function = runtime.modules.function(stub, runtime.current_device());
  const LaunchShape shape{std::bit_cast<Dim3>(sizes.gridDim), std::bit_cast<Dim3>(sizes.blockDim),
                          uint32_t(sizes.dynamicSmemBytes)};  // the driver drops the rest too
  Launch launch;
  try {
    launch = checked_launch(runtime, function, shape, attributes);
  } catch (const Failure&) {
    if (Capture* capture = runtime.captures.of(stream)) capture->is_spoilt = true;
    throw;
  }
  launch.parameters = parameters_for(runtime, function, {arguments}, attributes.packed_arguments);
  const auto perform = [&function, launch](Runtime& it, Queue in) {
    it.launcher->launch(it, function, launch, it.stream(in.stream).number);
  };
  if (!defer(runtime, queue, cudaGraphNodeTypeKernel, perform)) perform(runtime, queue);
}

void add_kernel_calls(Calls& calls) {
  add_launches(calls);
  add_registration(calls);
  calls.add("cudaFuncGetAttributes", [](Runtime& runtime, Pointer<cudaFuncAttributes> result, Address stub) {
    runtime.give(result, attributes_of_kernel(runtime, stub));
  });
  calls.add("cudaFuncSetAttribute", set_attribute);
  calls.add("cudaFuncSetCacheConfig", [](Runtime& runtime, Address stub, unsigned cache) {
    kernel_of_threads(runtime, stub).cache = cache_preference(cache);
  });
  calls.accept<Address, cudaSharedMemConfig>("cudaFuncSetSharedMemConfig");
  calls.add("cudaOccupancyMaxPotentialClusterSize", give_largest_cluster);
  calls.add("cudaOccupancyMaxActiveClusters",
            [](Runtime& runtime, Pointer<int> count, Address stub, Pointer<cudaLaunchConfig_t> configuration) {
              runtime.give(count, resident_clusters_of(runtime, stub, runtime.take(configuration)));
            });
  calls.add("cudaOccupancyMaxActiveBlocksPerMultiprocessor", give_occupancy);
  calls.add("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
            [](Runtime& runtime, Pointer<int> blocks, Address stub, int threads, size_t shared_bytes, unsigned flags) {
              require_argument(flags <= cudaOccupancyDisableCachingOverride, "cuda.bad_flags"_id);
              give_occupancy(runtime, blocks, stub, threads, shared_bytes);
            });
}

}  // namespace warploom::runtime
