// Allocating and freeing each kind of memory, and asking about it.
#include "app/cuda/calls/calls.h"
#include "app/cuda/checks/mistakes.h"
#include "app/cuda/costs.h"
#include "app/cuda/properties.h"

namespace warploom::runtime {
namespace {

using Kind = Buffer::Kind;

constexpr uint64_t kPitchAlignment = 512;
constexpr Address kDefaultPool = 0x9001;

// The pointer is null unless all goes well.
void allocate_into(Runtime& runtime, Pointer<Address> result, Kind kind, uint64_t bytes) {
  runtime.give(result, 0);
  if (bytes > 0) runtime.give(result, allocate(runtime, kind, bytes).address);
}

uint64_t saturated_product(uint64_t a, uint64_t b) { return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b; }

Buffer& to_be_freed(Runtime& runtime, Address address, std::initializer_list<Kind> kinds) {
  if (runtime.memory.on_the_kernels_heap(address) != nullptr)
    fail(cudaErrorInvalidValue, FindingKind::kernel_heap, "cuda.frees_heap"_id);
  Buffer* buffer = runtime.modules.find_buffer(address);
  if (buffer == nullptr) fail(cudaErrorInvalidValue, FindingKind::bad_free, "cuda.not_allocated"_id);
  if (buffer->freed_at) fail(cudaErrorInvalidValue, FindingKind::use_after_free, describe_freeing(*buffer));
  if (buffer->address != address)
    fail(cudaErrorInvalidValue, FindingKind::bad_free,
         {"cuda.not_the_start"_id, {{"place", buffer->place_of(address)}}});
  if (buffer->is_a_symbol || std::ranges::count(kinds, buffer->kind) == 0) {
    fail(cudaErrorInvalidValue, FindingKind::bad_free, {"cuda.other_kind"_id, {{"buffer", buffer->name}}});
  }
  return *buffer;
}

int stream_outside_a_capture(Runtime& runtime, cudaStream_t handle) {
  const int stream = runtime.stream(handle).number;
  if (runtime.captures.of(stream) != nullptr) refuse("graph.allocates"_id, {{"call", runtime.call()}});
  return stream;
}

void add_stream_ordered_calls(Calls& calls) {
  calls.add("cudaMallocAsync", allocate_in_stream);
  calls.add("cudaFreeAsync", [](Runtime& runtime, Address address, cudaStream_t stream) {
    const int number = stream_outside_a_capture(runtime, stream);
    runtime.timeline.spend(costs::kEnqueue);
    if (address == 0) return;
    Buffer& buffer = to_be_freed(runtime, address, {Kind::device});
    runtime.stream_order.check_freeing(runtime, number, buffer);
    release(runtime, buffer);
  });
  calls.add("cudaDeviceGetDefaultMemPool", [](Runtime& runtime, Pointer<Address> pool, int device) {
    runtime.require_device(device);
    runtime.give(pool, kDefaultPool);
  });
  calls.accept<Address, cudaMemPoolAttr, Address>("cudaMemPoolSetAttribute");
  calls.accept<Address, size_t>("cudaMemPoolTrimTo");
}

void add_host_calls(Calls& calls) {
  calls.add("cudaMallocHost", [](Runtime& runtime, Pointer<Address> result, size_t bytes) {
    allocate_into(runtime, result, Kind::pinned, bytes);
  });
  calls.add("cudaHostAlloc", [](Runtime& runtime, Pointer<Address> result, size_t bytes, unsigned flags) {
    require_argument(flags < 2 * cudaHostAllocWriteCombined, "cuda.bad_flags"_id);
    allocate_into(runtime, result, Kind::pinned, bytes);
  });
  calls.add("cudaFreeHost",
            [](Runtime& runtime, Address address) { free_after_waiting(runtime, address, {Kind::pinned}); });
  calls.add("cudaHostRegister", [](Runtime& runtime, Address address, size_t bytes, unsigned flags) {
    require_argument(flags < 2 * cudaHostRegisterReadOnly, "cuda.bad_flags"_id);
    require_argument(bytes > 0, "cuda.size_is_zero"_id);
    const Buffer* known = runtime.memory.find(address);
    require_argument(known == nullptr || known->kind == Kind::registered, "cuda.known_already"_id);
    const auto next = runtime.memory.buffers().lower_bound(address);
    if (known != nullptr || (next != runtime.memory.buffers().end() && next->first - address < bytes))
      fail(cudaErrorHostMemoryAlreadyRegistered, kFailedCall, "cuda.known_already"_id);
    for (const Address end : {address, address + bytes - 1}) runtime.take_bytes(end, 1);
    add_buffer(runtime, Kind::registered, bytes, address);
  });
  calls.add("cudaHostUnregister", [](Runtime& runtime, Address address) {
    if (runtime.memory.find(address) == nullptr)
      fail(cudaErrorHostMemoryNotRegistered, kFailedCall, "cuda.not_registered"_id);
    free_after_waiting(runtime, address, {Kind::registered});
  });
  calls.add("cudaHostGetDevicePointer", [](Runtime& runtime, Pointer<Address> result, Address address, unsigned flags) {
    require_argument(flags == 0, "cuda.bad_flags"_id);
    const Buffer* buffer = runtime.memory.find(address);
    require_argument(buffer != nullptr && buffer->kind >= Kind::pinned, "cuda.not_pinned"_id);
    runtime.give(result, address);
  });
}

void allocate_rows(Runtime& runtime, Pointer<Address> result, uint64_t row_bytes, uint64_t rows) {
  const uint64_t pitch = round_up(row_bytes, kPitchAlignment);
  allocate_into(runtime, result, Kind::device, saturated_product(pitch, rows));
  if (const Buffer* buffer = runtime.memory.find(runtime.take(result))) runtime.pitches.add(*buffer, pitch, row_bytes);
}

void require_managed(Runtime& runtime, Address address, uint64_t bytes) {
  const Buffer* buffer = runtime.memory.find(address);
  require_argument(buffer != nullptr && buffer->kind == Kind::managed && !buffer->freed_at, "cuda.not_managed"_id);
  require_argument(bytes > 0, "cuda.size_is_zero"_id);
  require_argument(
      buffer->holds(address) && bytes <= buffer->address + buffer->bytes - address,
      {"cuda.past_the_end"_id,
       {{"bytes", bytes}, {"place", buffer->place_of(address)}, {"buffer", buffer->name}, {"size", buffer->bytes}}});
}

// As cudaMemLocation, but a program may put any number in it.
struct Location {
  int type;
  int id;

  void require_valid() const {
    require_argument(type >= cudaMemLocationTypeDevice && type <= cudaMemLocationTypeHostNumaCurrent,
                     "cuda.bad_location"_id);
  }
};

// Managed memory is treated as always being where it is needed, so these only check their arguments.
void add_hints(Calls& calls) {
  calls.add("cudaMemPrefetchAsync", [](Runtime& runtime, Address address, size_t bytes, Location location,
                                       unsigned flags, cudaStream_t stream) {
    runtime.stream(stream);
    require_argument(flags == 0, "cuda.bad_flags"_id);
    location.require_valid();
    if (location.type == cudaMemLocationTypeDevice) runtime.require_device(location.id);
    require_managed(runtime, address, bytes);
  });
  calls.add("cudaMemAdvise", [](Runtime& runtime, Address address, size_t bytes, int advice, Location location) {
    require_argument(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
                     "cuda.bad_value"_id);
    location.require_valid();
    const bool names_a_device = location.type == cudaMemLocationTypeDevice &&
                                (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy);
    require_argument(!names_a_device || (location.id >= 0 && location.id < runtime.options.devices),
                     runtime.describe_missing_device(location.id));
    require_managed(runtime, address, bytes);
  });
  calls.add(
      "cudaStreamAttachMemAsync", [](Runtime& runtime, cudaStream_t stream, Address address, size_t, unsigned flags) {
        require_argument(flags != cudaMemAttachSingle || !runtime.timeline.is_default(runtime.stream(stream).number),
                         "cuda.attach_to_default"_id);
        require_managed(runtime, address, 1);
      });
}

void describe_pointer(Runtime& runtime, Pointer<cudaPointerAttributes> result, Address address) {
  const Buffer* buffer = runtime.memory.find(address);
  void* const pointer = std::bit_cast<void*>(address);
  if (buffer == nullptr || buffer->freed_at || !buffer->holds(address))
    return runtime.give(result, {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, pointer});
  const cudaMemoryType type = buffer->is_on_the_device()      ? cudaMemoryTypeDevice
                              : buffer->kind == Kind::managed ? cudaMemoryTypeManaged
                                                              : cudaMemoryTypeHost;
  runtime.give(result, {type, buffer->device, pointer, buffer->is_on_the_device() ? nullptr : pointer});
}

}  // namespace

Buffer& add_buffer(Runtime& runtime, Kind kind, uint64_t bytes, Address address) {
  constexpr uint64_t kLargestManaged = uint64_t{1} << 40;
  const uint64_t total = memory_bytes_of(runtime.gpu);
  const int device = runtime.current_device();
  // The rest of a managed buffer can stay in the host's memory, so that only an absurd size is refused.
  const uint64_t room =
      kind == Kind::managed ? kLargestManaged : total - std::min(total, runtime.memory.device_bytes(device));
  if (bytes > room) {
    fail(cudaErrorMemoryAllocation, kFailedCall,
         {"cuda.out_of_memory"_id, {{"bytes", bytes}, {"gpu", runtime.gpu.name}, {"total", total >> 20}}});
  }
  if (runtime.memory.all_bytes() + bytes > runtime.options.most_memory_bytes) {
    refuse("cuda.memory_limit"_id,
           {{"wanted", (runtime.memory.all_bytes() + bytes) >> 20}, {"most", runtime.options.most_memory_bytes >> 20}});
  }
  if (runtime.memory.all_bytes() + bytes > runtime.options.machine_bytes) {
    refuse("cuda.small_machine"_id,
           {{"wanted", (runtime.memory.all_bytes() + bytes) >> 20}, {"most", runtime.options.machine_bytes >> 20}});
  }
  Buffer& buffer = runtime.memory.add({kind, runtime.host.buffer_name(), bytes, runtime.site(), address, device});
  runtime.record.totals.peak_bytes = std::max(runtime.record.totals.peak_bytes, runtime.memory.device_bytes(device));
  return buffer;
}

Buffer& allocate(Runtime& runtime, Kind kind, uint64_t bytes) {
  runtime.captures.forbid_unless_relaxed(runtime.thread());
  Buffer& buffer = add_buffer(runtime, kind, bytes);
  runtime.timeline.spend(costs::kAllocate);
  runtime.log({.kind = HostEvent::Kind::allocate, .label = Message::as_is(buffer.name), .bytes = bytes});
  return buffer;
}

void allocate_in_stream(Runtime& runtime, Pointer<Address> result, size_t bytes, cudaStream_t stream) {
  stream_outside_a_capture(runtime, stream);
  runtime.give(result, 0);
  if (bytes == 0) return;
  const Buffer& buffer = add_buffer(runtime, Kind::device, bytes);
  runtime.give(result, buffer.address);
  runtime.timeline.spend(costs::kEnqueue);
  runtime.log({.kind = HostEvent::Kind::allocate, .label = Message::as_is(buffer.name), .bytes = bytes});
}

void allocate_pitched(Runtime& runtime, Pointer<Address> result, Pointer<size_t> pitch, size_t width, size_t height) {
  runtime.give(pitch, round_up(width, kPitchAlignment));
  allocate_rows(runtime, result, width, height);
}

void release(Runtime& runtime, Buffer& buffer) {
  if (buffer.short_copy) runtime.report(*std::exchange(buffer.short_copy, std::nullopt));
  runtime.log({.kind = HostEvent::Kind::free, .label = Message::as_is(buffer.name), .bytes = buffer.bytes});
  runtime.free(buffer);
}

void free_after_waiting(Runtime& runtime, Address address, std::initializer_list<Kind> kinds) {
  if (address == 0) return;
  Buffer& buffer = to_be_freed(runtime, address, kinds);
  runtime.captures.forbid_unless_relaxed(runtime.thread());
  runtime.wait_for(buffer.is_on_the_device() ? runtime.timeline.end_of_device(buffer.device)
                                             : runtime.timeline.end_of_all());
  runtime.timeline.spend(costs::kFree);
  release(runtime, buffer);
}

void add_memory_calls(Calls& calls) {
  add_stream_ordered_calls(calls);
  add_host_calls(calls);
  add_hints(calls);
  calls.add("cudaMalloc", [](Runtime& runtime, Pointer<Address> result, size_t bytes) {
    allocate_into(runtime, result, Kind::device, bytes);
  });
  calls.add("cudaMallocPitch", allocate_pitched);
  calls.add("cudaMalloc3D", [](Runtime& runtime, Pointer<cudaPitchedPtr> result, cudaExtent size) {
    const uint64_t pitch = round_up(size.width, kPitchAlignment);
    runtime.give(result, {nullptr, pitch, size.width, size.height});
    allocate_rows(runtime, {result.address}, size.width, saturated_product(size.height, size.depth));
  });
  calls.add("cudaMallocManaged", [](Runtime& runtime, Pointer<Address> result, size_t bytes, unsigned flags) {
    require_argument(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "cuda.bad_flags"_id);
    allocate_into(runtime, result, Kind::managed, bytes);
  });
  calls.add("cudaFree", [](Runtime& runtime, Address address) {
    free_after_waiting(runtime, address, {Kind::device, Kind::managed});
  });

  calls.add("cudaPointerGetAttributes", describe_pointer);
  calls.add("cudaMemGetInfo", [](Runtime& runtime, Pointer<size_t> free, Pointer<size_t> total) {
    if (free.address != 0)
      runtime.give(free, memory_bytes_of(runtime.gpu) - runtime.memory.device_bytes(runtime.current_device()));
    if (total.address != 0) runtime.give(total, memory_bytes_of(runtime.gpu));
  });
  calls.add("cudaGetSymbolAddress", [](Runtime& runtime, Pointer<Address> result, Address symbol) {
    runtime.give(result, runtime.modules.variable(symbol, runtime.current_device()).address);
  });
  calls.add("cudaGetSymbolSize", [](Runtime& runtime, Pointer<size_t> result, Address symbol) {
    runtime.give(result, runtime.modules.variable(symbol, runtime.current_device()).bytes);
  });
}

}  // namespace warploom::runtime
