// The driver's copies and fills, and the arrays and textures that they can go to.
#include <texture_types.h>

#include "app/cuda/driver_calls/table.h"
#include "app/cuda/transfer.h"

namespace warploom::runtime {
namespace {

// For structs with an enumeration that has no zero, which Runtime::take would start them with.
template <typename T>
T take_whole(Runtime& runtime, Pointer<T> from) {
  return std::bit_cast<T>(runtime.take(Pointer<std::array<std::byte, sizeof(T)>>{from.address}));
}

// Adds a call, and its twin that takes a stream as well.
template <typename... Arguments>
void add_with_twin(DriverTable& table, const char* name, const char* async_name,
                   void (*serve)(Runtime&, Queue, Arguments...)) {
  table.add(name, [=](Runtime& runtime, Arguments... arguments) { serve(runtime, {}, arguments...); });
  table.add(async_name, [=](Runtime& runtime, Arguments... arguments, cudaStream_t stream) {
    serve(runtime, {stream, true}, arguments...);
  });
}

template <cudaMemcpyKind kKind>
void copy_one_way(Runtime& runtime, Queue queue, Address to, Address from, size_t bytes) {
  copy_1d(runtime, queue, to, from, bytes, kKind);
}

template <typename Value>
void fill_with(Runtime& runtime, Queue queue, Address to, Value value, size_t count) {
  require_argument(to % sizeof(Value) == 0 && count <= SIZE_MAX / sizeof(Value), "driver_api.fill_alignment"_id);
  fill(runtime, {to}, {int(value), sizeof(Value)}, {count * sizeof(Value), 1, 1}, queue);
}

void copy_rectangle(Runtime& runtime, Queue queue, Pointer<CUDA_MEMCPY2D> description) {
  const CUDA_MEMCPY2D it = take_whole(runtime, description);
  const cudaExtent size{it.WidthInBytes, it.Height, 1};
  const auto rows = [&](CUmemorytype type, const void* host, Address device, CUarray array, size_t pitch,
                        const cudaPos& at) {
    if (type == CU_MEMORYTYPE_ARRAY) return in_array(runtime, Address(array), at, size);
    const uint64_t step = pitch == 0 ? size.width : pitch;
    return Rows{(type == CU_MEMORYTYPE_HOST ? Address(host) : device) + at.y * step + at.x, step};
  };
  copy(runtime, rows(it.dstMemoryType, it.dstHost, it.dstDevice, it.dstArray, it.dstPitch, {it.dstXInBytes, it.dstY}),
       rows(it.srcMemoryType, it.srcHost, it.srcDevice, it.srcArray, it.srcPitch, {it.srcXInBytes, it.srcY}), size,
       cudaMemcpyDefault, queue);
}

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned channels) {
  static const std::map<CUarray_format, std::pair<cudaChannelFormatKind, int>> formats{
      {CU_AD_FORMAT_UNSIGNED_INT8, {cudaChannelFormatKindUnsigned, 8}},
      {CU_AD_FORMAT_UNSIGNED_INT16, {cudaChannelFormatKindUnsigned, 16}},
      {CU_AD_FORMAT_UNSIGNED_INT32, {cudaChannelFormatKindUnsigned, 32}},
      {CU_AD_FORMAT_SIGNED_INT8, {cudaChannelFormatKindSigned, 8}},
      {CU_AD_FORMAT_SIGNED_INT16, {cudaChannelFormatKindSigned, 16}},
      {CU_AD_FORMAT_SIGNED_INT32, {cudaChannelFormatKindSigned, 32}},
      {CU_AD_FORMAT_HALF, {cudaChannelFormatKindFloat, 16}},
      {CU_AD_FORMAT_FLOAT, {cudaChannelFormatKindFloat, 32}}};
  if (!formats.contains(format)) refuse("cuda.no_packed_textures"_id);
  require_argument(channels == 1 || channels == 2 || channels == 4, "cuda.bad_texel"_id);
  const auto [kind, bits] = formats.at(format);
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
}

cudaResourceDesc as_the_runtime_has_it(const CUDA_RESOURCE_DESC& given) {
  cudaResourceDesc it{cudaResourceType(given.resType)};
  const auto& [memory, format, channels, width, height, pitch] =
      given.res.pitch2D;  // linear memory starts the same way
  if (given.resType == CU_RESOURCE_TYPE_ARRAY) {
    it.res.array.array = reinterpret_cast<cudaArray_t>(given.res.array.hArray);
  } else if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
    it.res.linear = {std::bit_cast<void*>(memory), channels_of(format, channels), given.res.linear.sizeInBytes};
  } else if (given.resType == CU_RESOURCE_TYPE_PITCH2D) {
    it.res.pitch2D = {std::bit_cast<void*>(memory), channels_of(format, channels), width, height, pitch};
  }
  return it;
}

// The driver makes fractions of small integers unless it is told not to.
void create_driver_texture(Runtime& runtime, Pointer<uint64_t> result, Pointer<CUDA_RESOURCE_DESC> resource,
                           Pointer<CUDA_TEXTURE_DESC> sampling, Address view) {
  if (view != 0) refuse("cuda.no_texture_views"_id);
  const cudaResourceDesc where = as_the_runtime_has_it(runtime.take(resource));
  const CUDA_TEXTURE_DESC given = runtime.take(sampling);
  const Element element = texture_in(runtime, where).element;
  const bool gives_fractions =
      (given.flags & CU_TRSF_READ_AS_INTEGER) == 0 && !is_float(element) && bytes_of(element) <= 2;
  cudaTextureDesc wishes{.filterMode = cudaTextureFilterMode(given.filterMode),
                         .readMode = gives_fractions ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                         .sRGB = int(given.flags & CU_TRSF_SRGB),
                         .normalizedCoords = int(given.flags & CU_TRSF_NORMALIZED_COORDINATES)};
  for (int axis = 0; axis < 3; ++axis) wishes.addressMode[axis] = cudaTextureAddressMode(given.addressMode[axis]);
  std::ranges::copy(given.borderColor, wishes.borderColor);
  runtime.give(result, add_texture(runtime, where, wishes));
}

}  // namespace

void add_driver_copy_calls(DriverTable& table) {
  add_with_twin(table, "cuMemcpy", "cuMemcpyAsync", copy_one_way<cudaMemcpyDefault>);
  add_with_twin(table, "cuMemcpyHtoD", "cuMemcpyHtoDAsync", copy_one_way<cudaMemcpyHostToDevice>);
  add_with_twin(table, "cuMemcpyDtoH", "cuMemcpyDtoHAsync", copy_one_way<cudaMemcpyDeviceToHost>);
  add_with_twin(table, "cuMemcpyDtoD", "cuMemcpyDtoDAsync", copy_one_way<cudaMemcpyDeviceToDevice>);
  add_with_twin(table, "cuMemcpy2D", "cuMemcpy2DAsync", copy_rectangle);
  table.add_like("cuMemcpy2DUnaligned", "cuMemcpy2D");
  add_with_twin(table, "cuMemsetD8", "cuMemsetD8Async", fill_with<uint8_t>);
  add_with_twin(table, "cuMemsetD16", "cuMemsetD16Async", fill_with<uint16_t>);
  add_with_twin(table, "cuMemsetD32", "cuMemsetD32Async", fill_with<uint32_t>);

  table.add("cuArrayCreate", [](Runtime& runtime, Pointer<Address> result, Pointer<CUDA_ARRAY_DESCRIPTOR> shape) {
    const CUDA_ARRAY_DESCRIPTOR it = take_whole(runtime, shape);
    runtime.give(result, add_array(runtime, channels_of(it.Format, it.NumChannels), {it.Width, it.Height, 0}, 0));
  });
  table.add_like("cuArrayDestroy", "cudaFreeArray");
  table.add("cuTexObjectCreate", create_driver_texture);
  table.add_like("cuTexObjectDestroy", "cudaDestroyTextureObject");
}

}  // namespace warploom::runtime
