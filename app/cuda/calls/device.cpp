// Choosing, describing and resetting a device, making peers of two, and asking about errors.
#include <cuda_runtime_api.h>

#include "app/cuda/calls/calls.h"
#include "app/cuda/properties.h"
#include "sim/os/library.h"

namespace warploom::runtime {
namespace {

constexpr auto kAlways = Calls::AfterAFault::works;

// The words are those of NVIDIA's own runtime, which needs no GPU for this.
void describe_error(Runtime& runtime, cudaError_t error, Address text, size_t room) {
  const os::Library cudart(runtime.compiler.toolkit().nvrtc.parent_path() /
                           fmt::format("libcudart.so.{}", CUDART_VERSION / 1000));
  const std::string words(
      std::string_view(cudart.find<const char*(cudaError_t)>(std::string(runtime.call()).c_str())(error))
          .substr(0, room - 1));
  runtime.memory.write(text, std::as_bytes(std::span(words)));
}

// Once the program has asked, a launch's failure is its own business.
cudaError_t peek_at_last_error(Runtime& runtime) {
  for (Finding launch : runtime.unchecked_launches.list()) {
    launch.severity = Severity::warning;
    runtime.report(launch);
  }
  runtime.unchecked_launches = {};
  return runtime.last_errors[runtime.thread()];
}

void add_settings(Calls& calls) {
  calls.add("cudaSetDeviceFlags", [](Runtime& runtime, unsigned flags) {
    require_argument(flags <= cudaDeviceMask && std::popcount(flags & cudaDeviceScheduleMask) <= 1,
                     "cuda.bad_flags"_id);
    runtime.settings.flags = flags | cudaDeviceMapHost;
  });
  calls.add("cudaGetDeviceFlags",
            [](Runtime& runtime, Pointer<unsigned> flags) { runtime.give(flags, runtime.settings.flags); });
  calls.add("cudaDeviceSetCacheConfig",
            [](Runtime& runtime, unsigned cache) { runtime.settings.cache = cache_preference(cache); });
  calls.add("cudaDeviceGetCacheConfig",
            [](Runtime& runtime, Pointer<cudaFuncCache> cache) { runtime.give(cache, runtime.settings.cache); });
  calls.add("cudaDeviceGetLimit", [](Runtime& runtime, Pointer<size_t> value, int limit) {
    runtime.give(value, runtime.settings.limit(limit));
  });
  calls.add("cudaDeviceSetLimit",
            [](Runtime& runtime, int limit, size_t value) { runtime.settings.set_limit(limit, value); });
  calls.add("cudaDeviceGetSharedMemConfig", [](Runtime& runtime, Pointer<cudaSharedMemConfig> banks) {
    runtime.give(banks, cudaSharedMemBankSizeFourByte);
  });
  calls.accept<cudaSharedMemConfig>("cudaDeviceSetSharedMemConfig");
  for (const char* name : {"cudaProfilerStart", "cudaProfilerStop", "cudaCtxResetPersistingL2Cache"})
    calls.accept<>(name);
}

// Any two devices can be peers.
void add_peer_calls(Calls& calls) {
  calls.add("cudaDeviceCanAccessPeer", [](Runtime& runtime, Pointer<int> can, int device, int peer) {
    for (const int number : {device, peer}) runtime.require_device(number);
    runtime.give(can, int(device != peer));
  });
  calls.add("cudaDeviceGetP2PAttribute", [](Runtime& runtime, Pointer<int> value, int attribute, int device, int peer) {
    for (const int number : {device, peer}) runtime.require_device(number);
    if (device == peer) fail(cudaErrorInvalidDevice, kFailedCall, "cuda.own_peer"_id);
    runtime.give(value, int(attribute == cudaDevP2PAttrAccessSupported));
  });
  calls.add("cudaDeviceEnablePeerAccess", enable_peer);
  calls.add("cudaDeviceDisablePeerAccess", disable_peer);
}

}  // namespace

void reset_device(Runtime& runtime, int device) {
  runtime.fault.reset();
  runtime.wait_for(runtime.timeline.end_of_device(device));
  std::vector<Address> live;
  for (const auto& [address, buffer] : runtime.memory.buffers()) {
    if (!buffer.freed_at && !buffer.is_a_symbol && buffer.device == device) live.push_back(address);
  }
  runtime.log({.kind = HostEvent::Kind::wait});
  for (const Address address : live) runtime.free(*runtime.memory.find(address));
  runtime.modules.reset_variables(device);
  std::erase_if(runtime.peers, [&](const auto& it) { return it.first == device || it.second == device; });
  runtime.settings.reset();
}

void enable_peer(Runtime& runtime, int peer, unsigned flags) {
  runtime.require_device(peer);
  if (peer == runtime.current_device()) fail(cudaErrorPeerAccessUnsupported, kFailedCall, "cuda.own_peer"_id);
  require_argument(flags == 0, "cuda.bad_flags"_id);
  if (!runtime.peers.emplace(runtime.current_device(), peer).second)
    fail(cudaErrorPeerAccessAlreadyEnabled, kFailedCall, "cuda.peer_already"_id);
}

void disable_peer(Runtime& runtime, int peer) {
  runtime.require_device(peer);
  if (runtime.peers.erase({runtime.current_device(), peer}) == 0)
    fail(cudaErrorPeerAccessNotEnabled, kFailedCall, "cuda.not_a_peer"_id);
}

cudaFuncCache cache_preference(unsigned number) {
  require_argument(number <= cudaFuncCachePreferEqual, "cuda.bad_value"_id);
  return cudaFuncCache(number);
}

void add_device_calls(Calls& calls) {
  add_settings(calls);
  add_peer_calls(calls);
  for (const char* name : {"cudaGetErrorName", "cudaGetErrorString"}) calls.add(name, describe_error, kAlways);
  calls.add("cudaPeekAtLastError", peek_at_last_error, kAlways);
  calls.add(
      "cudaGetLastError",
      [](Runtime& runtime) {
        peek_at_last_error(runtime);
        return std::exchange(runtime.last_errors[runtime.thread()], cudaSuccess);
      },
      kAlways);

  for (const char* name : {"cudaDriverGetVersion", "cudaRuntimeGetVersion"})
    calls.add(name, [](Runtime& runtime, Pointer<int> version) { runtime.give(version, CUDART_VERSION); }, kAlways);
  calls.add(
      "cudaGetDeviceCount", [](Runtime& runtime, Pointer<int> count) { runtime.give(count, runtime.options.devices); },
      kAlways);
  calls.add(
      "cudaGetDevice", [](Runtime& runtime, Pointer<int> device) { runtime.give(device, runtime.current_device()); },
      kAlways);
  calls.add("cudaChooseDevice",
            [](Runtime& runtime, Pointer<int> device, Address /*wishes*/) { runtime.give(device, 0); });
  calls.add(
      "cudaSetDevice",
      [](Runtime& runtime, int device) {
        runtime.require_device(device);
        runtime.contexts.follow_the_runtime(runtime.thread(), runtime.current_device() = device);
      },
      kAlways);
  calls.add("cudaDeviceReset", [](Runtime& runtime) { reset_device(runtime, runtime.current_device()); }, kAlways);
  calls.add(
      "cudaGetDeviceProperties",
      [](Runtime& runtime, Pointer<cudaDeviceProp> properties, int device) {
        runtime.require_device(device);
        cudaDeviceProp it = properties_of(runtime.gpu);
        it.pciBusID = device;
        runtime.give(properties, it);
      },
      kAlways);
  calls.add(
      "cudaDeviceGetAttribute",
      [](Runtime& runtime, Pointer<int> result, cudaDeviceAttr attribute, int device) {
        runtime.require_device(device);
        const std::optional<int> value = attribute_of(runtime.gpu, attribute);
        require_argument(value.has_value(), "cuda.no_attribute"_id);
        runtime.give(result, attribute == cudaDevAttrPciBusId ? device : *value);
      },
      kAlways);
}

}  // namespace warploom::runtime
