// Allocating memory through the driver, and asking what a pointer is.
#include "app/cuda/driver_calls/table.h"

namespace warploom::runtime {
namespace {

// Unlike the runtime, the driver gives no empty buffer.
void allocate_some(Runtime& runtime, Pointer<Address> result, Buffer::Kind kind, size_t bytes) {
  require_argument(bytes > 0, "cuda.size_is_zero"_id);
  runtime.give(result, 0);
  runtime.give(result, allocate(runtime, kind, bytes).address);
}

const Buffer* live_buffer_at(Runtime& runtime, Address address) {
  const Buffer* buffer = runtime.modules.find_buffer(address);
  return buffer != nullptr && !buffer->freed_at && buffer->holds(address) ? buffer : nullptr;
}

// With no buffer, each attribute is zero.
void give_attribute(Runtime& runtime, Address to, int attribute, Address address, const Buffer* buffer) {
  const auto give = [&]<typename T>(T value) { runtime.give(Pointer<T>{to}, buffer != nullptr ? value : T()); };
  const Buffer nothing;
  const Buffer& it = buffer != nullptr ? *buffer : nothing;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return give(runtime.contexts.handle_on(it.device, runtime.thread()));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give(int(it.kind <= Buffer::Kind::managed ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST));
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return give(address);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: return give(it.is_on_the_device() ? 0 : address);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return give(unsigned(it.kind == Buffer::Kind::managed));
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return give(it.device);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return give(it.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return give(it.bytes);
    default: fail(cudaErrorInvalidValue, kFailedCall, "cuda.no_attribute"_id);
  }
}

void add_pointer_questions(DriverTable& table) {
  // This is how a program asks whether memory is the host's, so no is not a mistake.
  table.add(
      "cuPointerGetAttribute",
      [](Runtime& runtime, Address to, int attribute, Address address) {
        const Buffer* buffer = live_buffer_at(runtime, address);
        if (buffer == nullptr || (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && buffer->is_on_the_device()))
          return cudaErrorInvalidValue;
        give_attribute(runtime, to, attribute, address, buffer);
        return cudaSuccess;
      },
      DriverTable::Needs::start);
  table.add(
      "cuPointerGetAttributes",
      [](Runtime& runtime, unsigned count, Pointer<int> attributes, Pointer<Address> places, Address address) {
        for (unsigned i = 0; i < count; ++i)
          give_attribute(runtime, runtime.take(places + i), runtime.take(attributes + i), address,
                         live_buffer_at(runtime, address));
      },
      DriverTable::Needs::start);
  table.add("cuMemGetAddressRange",
            [](Runtime& runtime, Pointer<Address> start, Pointer<size_t> bytes, Address address) {
              const Buffer* buffer = live_buffer_at(runtime, address);
              if (start.address == 0 && bytes.address == 0) return;
              if (buffer == nullptr) fail(cudaErrorSymbolNotFound, kFailedCall, "cuda.not_allocated"_id);
              if (start.address != 0) runtime.give(start, buffer->address);
              if (bytes.address != 0) runtime.give(bytes, buffer->bytes);
            });
}

// There is one pool, and it keeps nothing back.
void add_pool_calls(DriverTable& table) {
  constexpr auto kInAnyContext = DriverTable::Needs::start;
  for (const char* name : {"cuDeviceGetMemPool", "cuDeviceGetDefaultMemPool"})
    table.add_like(name, "cudaDeviceGetDefaultMemPool", kInAnyContext);
  table.add_like("cuMemPoolSetAttribute", "cudaMemPoolSetAttribute", kInAnyContext);
  table.add_like("cuMemPoolTrimTo", "cudaMemPoolTrimTo", kInAnyContext);
  table.add(
      "cuMemPoolGetAttribute",
      [](Runtime& runtime, Address /*pool*/, int attribute, Address value) {
        if (attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) return runtime.give(Pointer<int>{value}, 1);
        if (attribute > CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) refuse("driver_api.pool_sizes"_id);
        runtime.give(Pointer<uint64_t>{value}, 0);
      },
      kInAnyContext);
  table.add("cuMemAllocFromPoolAsync", [](Runtime& runtime, Pointer<Address> result, size_t bytes, Address /*pool*/,
                                          cudaStream_t stream) { allocate_in_stream(runtime, result, bytes, stream); });
}

}  // namespace

void add_driver_memory_calls(DriverTable& table) {
  add_pool_calls(table);
  table.add("cuMemAlloc", [](Runtime& runtime, Pointer<Address> result, size_t bytes) {
    allocate_some(runtime, result, Buffer::Kind::device, bytes);
  });
  table.add("cuMemAllocManaged", [](Runtime& runtime, Pointer<Address> result, size_t bytes, unsigned flags) {
    require_argument(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST, "cuda.bad_flags"_id);
    allocate_some(runtime, result, Buffer::Kind::managed, bytes);
  });
  table.add("cuMemAllocPitch", [](Runtime& runtime, Pointer<Address> result, Pointer<size_t> pitch, size_t width,
                                  size_t height, unsigned element_bytes) {
    require_argument(element_bytes == 4 || element_bytes == 8 || element_bytes == 16, "cuda.bad_value"_id);
    allocate_pitched(runtime, result, pitch, width, height);
  });
  table.add_like("cuMemAllocHost", "cudaMallocHost");
  table.add_like("cuMemHostAlloc", "cudaHostAlloc");
  table.add_like("cuMemAllocAsync", "cudaMallocAsync");
  table.add_like("cuMemFree", "cudaFree");
  table.add_like("cuMemFreeHost", "cudaFreeHost");
  table.add_like("cuMemFreeAsync", "cudaFreeAsync");
  table.add_like("cuMemHostRegister", "cudaHostRegister");
  table.add_like("cuMemHostUnregister", "cudaHostUnregister");
  table.add_like("cuMemHostGetDevicePointer", "cudaHostGetDevicePointer");
  table.add_like("cuMemGetInfo", "cudaMemGetInfo");
  table.add_like("cuMemPrefetchAsync", "cudaMemPrefetchAsync");
  table.add_like("cuMemAdvise", "cudaMemAdvise");
  table.add_like("cuStreamAttachMemAsync", "cudaStreamAttachMemAsync");
  add_pointer_questions(table);
}

}  // namespace warploom::runtime
