// Starting the driver, asking about devices, and making and choosing contexts.
#include "app/cuda/driver_calls/table.h"
#include "app/cuda/properties.h"

namespace warploom::runtime {
namespace {

constexpr auto kOnceStarted = DriverTable::Needs::start;
constexpr unsigned kContextApiVersion = 3020;

std::vector<Address>& own_stack(Runtime& runtime) { return runtime.contexts.stack_of(runtime.thread()); }

Context& context_or_current(Runtime& runtime, Address handle) {
  if (handle == 0 && own_stack(runtime).empty())
    fail(cudaErrorDeviceUninitialized, kFailedCall, "driver_api.no_context"_id);
  return runtime.contexts.at(handle != 0 ? handle : own_stack(runtime).back());
}

Context& primary_of(Runtime& runtime, int device) {
  runtime.require_device(device);
  return runtime.contexts.primary(device);
}

void push_context(Runtime& runtime, Address handle) {
  runtime.current_device() = runtime.contexts.device_of(handle);
  own_stack(runtime).push_back(handle);
}

Address pop_context(Runtime& runtime) {
  std::vector<Address>& stack = own_stack(runtime);
  if (stack.empty()) return 0;
  const Address handle = stack.back();
  stack.pop_back();
  if (!stack.empty()) runtime.current_device() = runtime.contexts.device_of(stack.back());
  return handle;
}

// A device's memory goes with the last of its contexts.
void drop_user(Runtime& runtime, Context& context) {
  --context.users;
  if (!runtime.contexts.any_in_use(context.device)) reset_device(runtime, context.device);
}

void create_context(Runtime& runtime, Pointer<Address> result, unsigned flags, int device) {
  runtime.require_device(device);
  require_argument(flags <= CU_CTX_FLAGS_MASK, "cuda.bad_flags"_id);
  const Address handle = runtime.contexts.add(device, flags).handle;
  runtime.give(result, handle);
  push_context(runtime, handle);
}

void destroy_context(Runtime& runtime, Address handle) {
  require_argument(handle != 0, "cuda.null_argument"_id);
  Context& context = runtime.contexts.at(handle);
  if (context.is_primary) fail(cudaErrorDeviceUninitialized, kFailedCall, "driver_api.is_primary"_id);
  if (!own_stack(runtime).empty() && own_stack(runtime).back() == handle) pop_context(runtime);
  drop_user(runtime, context);
}

void add_device_questions(DriverTable& table) {
  table.add_like("cuDriverGetVersion", "cudaDriverGetVersion", DriverTable::Needs::nothing);
  table.add_like("cuDeviceGetCount", "cudaGetDeviceCount", kOnceStarted);
  table.add_like("cuDeviceGetAttribute", "cudaDeviceGetAttribute", kOnceStarted);
  table.add_like("cuDeviceCanAccessPeer", "cudaDeviceCanAccessPeer", kOnceStarted);
  const auto add = [&](const char* name, auto serve) { table.add(name, serve, kOnceStarted); };
  add("cuDeviceGet", [](Runtime& runtime, Pointer<int> device, int number) {
    runtime.require_device(number);
    runtime.give(device, number);
  });
  add("cuDeviceGetName", [](Runtime& runtime, Address name, int room, int device) {
    runtime.require_device(device);
    give_text(runtime, name, std::max(room, 0), properties_of(runtime.gpu).name);
  });
  add("cuDeviceGetPCIBusId", [](Runtime& runtime, Address text, int room, int device) {
    runtime.require_device(device);
    give_text(runtime, text, std::max(room, 0), fmt::format("0000:{:02X}:00.0", device));
  });
  add("cuDeviceGetUuid", [](Runtime& runtime, Pointer<CUuuid> id, int device) {
    runtime.require_device(device);
    runtime.give(id, CUuuid{{char(device)}});
  });
  add("cuDeviceTotalMem", [](Runtime& runtime, Pointer<size_t> bytes, int device) {
    runtime.require_device(device);
    runtime.give(bytes, memory_bytes_of(runtime.gpu));
  });
  add("cuDeviceComputeCapability", [](Runtime& runtime, Pointer<int> major, Pointer<int> minor, int device) {
    runtime.require_device(device);
    runtime.give(major, runtime.gpu.architecture / 10);
    runtime.give(minor, runtime.gpu.architecture % 10);
  });
}

void add_primary_calls(DriverTable& table) {
  const auto add = [&](const char* name, auto serve) { table.add(name, serve, kOnceStarted); };
  add("cuDevicePrimaryCtxRetain", [](Runtime& runtime, Pointer<Address> result, int device) {
    Context& context = primary_of(runtime, device);
    runtime.give(result, context.handle);
    ++context.users;
  });
  add("cuDevicePrimaryCtxRelease", [](Runtime& runtime, int device) {
    Context& context = primary_of(runtime, device);
    if (context.users == 0) fail(cudaErrorDeviceUninitialized, kFailedCall, "driver_api.destroyed"_id);
    drop_user(runtime, context);
  });
  add("cuDevicePrimaryCtxReset",
      [](Runtime& runtime, int device) { reset_device(runtime, primary_of(runtime, device).device); });
  add("cuDevicePrimaryCtxSetFlags",
      [](Runtime& runtime, int device, unsigned flags) { primary_of(runtime, device).flags = flags; });
  add("cuDevicePrimaryCtxGetState", [](Runtime& runtime, int device, Pointer<unsigned> flags, Pointer<int> is_active) {
    runtime.give(flags, primary_of(runtime, device).flags);
    runtime.give(is_active, int(primary_of(runtime, device).users > 0));
  });
}

void add_stack_calls(DriverTable& table) {
  const auto add = [&](const char* name, auto serve) { table.add(name, serve, kOnceStarted); };
  add("cuCtxCreate_v2", create_context);
  add("cuCtxCreate", [](Runtime& runtime, Pointer<Address> result, Address /*affinity*/, unsigned flags, int device) {
    create_context(runtime, result, flags, device);
  });
  add("cuCtxDestroy", destroy_context);
  add("cuCtxDetach", destroy_context);
  add("cuCtxPushCurrent", [](Runtime& runtime, Address handle) {
    require_argument(handle != 0, "cuda.null_argument"_id);
    push_context(runtime, handle);
  });
  add("cuCtxPopCurrent", [](Runtime& runtime, Pointer<Address> result) {
    const Address handle = pop_context(runtime);
    if (handle == 0) fail(cudaErrorDeviceUninitialized, kFailedCall, "driver_api.no_context"_id);
    if (result.address != 0) runtime.give(result, handle);
  });
  add("cuCtxSetCurrent", [](Runtime& runtime, Address handle) {
    pop_context(runtime);
    if (handle != 0) push_context(runtime, handle);
  });
  add("cuCtxGetCurrent", [](Runtime& runtime, Pointer<Address> result) {
    runtime.give(result, own_stack(runtime).empty() ? 0 : own_stack(runtime).back());
  });
  add("cuCtxGetDevice",
      [](Runtime& runtime, Pointer<int> device) { runtime.give(device, context_or_current(runtime, 0).device); });
  add("cuCtxGetDevice_v2", [](Runtime& runtime, Pointer<int> device, Address handle) {
    runtime.give(device, context_or_current(runtime, handle).device);
  });
  add("cuCtxGetId", [](Runtime& runtime, Address handle, Pointer<uint64_t> id) {
    runtime.give(id, context_or_current(runtime, handle).handle);
  });
  add("cuCtxGetApiVersion", [](Runtime& runtime, Address handle, Pointer<unsigned> version) {
    context_or_current(runtime, handle);
    runtime.give(version, kContextApiVersion);
  });
  add("cuCtxSynchronize_v2",
      [](Runtime& runtime, Address handle) { wait_for_device(runtime, context_or_current(runtime, handle).device); });
}

}  // namespace

void add_context_calls(DriverTable& table) {
  table.add(
      "cuInit",
      [](Runtime& runtime, unsigned flags) {
        require_argument(flags == 0, "cuda.bad_flags"_id);
        runtime.contexts.has_started = true;
      },
      DriverTable::Needs::nothing);
  add_device_questions(table);
  add_primary_calls(table);
  add_stack_calls(table);
  table.add_like("cuCtxSynchronize", "cudaDeviceSynchronize");
  table.add_like("cuCtxGetLimit", "cudaDeviceGetLimit");
  table.add_like("cuCtxSetLimit", "cudaDeviceSetLimit");
  table.add_like("cuCtxGetCacheConfig", "cudaDeviceGetCacheConfig");
  table.add_like("cuCtxSetCacheConfig", "cudaDeviceSetCacheConfig");
  table.add_like("cuCtxGetStreamPriorityRange", "cudaDeviceGetStreamPriorityRange");
  table.add_like("cuProfilerStart", "cudaProfilerStart");
  table.add_like("cuProfilerStop", "cudaProfilerStop");
  table.add("cuCtxGetFlags", [](Runtime& runtime, Pointer<unsigned> flags) {
    runtime.give(flags, context_or_current(runtime, 0).flags);
  });
  table.add("cuCtxEnablePeerAccess", [](Runtime& runtime, Address peer, unsigned flags) {
    enable_peer(runtime, runtime.contexts.at(peer).device, flags);
  });
  table.add("cuCtxDisablePeerAccess",
            [](Runtime& runtime, Address peer) { disable_peer(runtime, runtime.contexts.at(peer).device); });
}

}  // namespace warploom::runtime
