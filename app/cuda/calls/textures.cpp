// Arrays, and texture and surface objects. An array is plain rows here, and its handle is its address.
#include <texture_types.h>

#include "app/cuda/calls/calls.h"
#include "app/cuda/checks/mistakes.h"

namespace warploom::runtime {
namespace {

constexpr size_t kLargestSide = 1 << 17;
constexpr size_t kTextureAlignment = 512;

Texture texture_of(const cudaChannelFormatDesc& format) {
  const std::array bits{format.x, format.y, format.z, format.w};
  const int channels = int(std::ranges::find(bits, 0) - bits.begin());
  const char* letter = format.f == cudaChannelFormatKindFloat    ? "f"
                       : format.f == cudaChannelFormatKindSigned ? "i"
                                                                 : "u";
  const std::optional<Element> element = element_named(fmt::format("{}{}", letter, format.x));
  if (format.f > cudaChannelFormatKindNone) refuse("cuda.no_packed_textures"_id);
  if (!element || format.f == cudaChannelFormatKindNone || format.x > 32 || channels == 3 ||
      std::ranges::count(bits, format.x) != channels)
    fail(cudaErrorInvalidChannelDescriptor, kFailedCall, "cuda.bad_texel"_id);
  return {.element = *element, .channels = channels};
}

bool is_an_arrays_size(const cudaExtent& size, unsigned flags) {
  const auto is_within = [&](size_t width, size_t height, size_t depth) {
    return size.width > 0 && size.width <= width && size.height <= height && size.depth <= depth;
  };
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  if ((flags & cudaArrayCubemap) != 0)
    return size.width == size.height && size.depth > 0 && size.depth % 6 == 0 &&
           is_within(32768, 32768, is_layered ? 6 * 2046 : 6);
  if (is_layered) return is_within(32768, 32768, 2048);
  if (size.depth == 0) return is_within(kLargestSide, 65536, 0);
  return size.height > 0 && (is_within(16384, 16384, 16384) || is_within(8192, 8192, 32768));
}

Sampling sampling_of(const cudaTextureDesc& wishes, const Texture& texture) {
  std::array<Sampling::Edge, 3> edges{};
  for (int axis = 0; axis < 3; ++axis) edges[axis] = Sampling::Edge(wishes.addressMode[axis] & 3);
  Sampling sampling{edges[0], wishes.filterMode == cudaFilterModeLinear, wishes.normalizedCoords != 0};
  // Even a single row is blended with the border above it.
  const bool y_matters =
      texture.height > 1 || (sampling.linear && std::max(edges[0], edges[1]) == Sampling::Edge::border);
  if ((y_matters && edges[1] != edges[0]) || (texture.depth > 1 && edges[2] != edges[0])) sampling.edges = edges;
  sampling.as_fraction = wishes.readMode == cudaReadModeNormalizedFloat && !is_float(texture.element);
  sampling.border = std::bit_cast<Texture::Texel>(wishes.borderColor);
  if (wishes.readMode == cudaReadModeNormalizedFloat && bytes_of(texture.element) > 2)
    fail(cudaErrorInvalidNormSetting, kFailedCall, "cuda.not_fractions"_id);
  if (sampling.linear && !sampling.as_fraction && !is_float(texture.element))
    fail(cudaErrorInvalidFilterSetting, kFailedCall, "cuda.cannot_blend"_id);
  if (wishes.sRGB != 0) refuse("cuda.no_srgb"_id);
  return sampling;
}

void allocate_array(Runtime& runtime, Pointer<Address> result, Pointer<cudaChannelFormatDesc> format, cudaExtent size,
                    unsigned flags) {
  runtime.give(result, add_array(runtime, runtime.take(format), size, flags));
}

void create_texture(Runtime& runtime, Pointer<uint64_t> result, Pointer<cudaResourceDesc> resource,
                    Pointer<cudaTextureDesc> wishes, Address view) {
  if (view != 0) refuse("cuda.no_texture_views"_id);
  runtime.give(result, add_texture(runtime, runtime.take(resource), runtime.take(wishes)));
}

void destroy(Runtime& runtime, uint64_t object) {
  require_argument(object == 0 || runtime.device.remove_texture(object), "cuda.no_object"_id);
}

}  // namespace

Address add_array(Runtime& runtime, const cudaChannelFormatDesc& format, cudaExtent size, unsigned flags) {
  require_argument(is_an_arrays_size(size, flags), "cuda.array_size"_id);
  Texture shape = texture_of(format);
  shape.width = int64_t(size.width);
  shape.height = std::max<int64_t>(int64_t(size.height), 1);
  shape.depth = std::max<int64_t>(int64_t(size.depth), 1);
  shape.is_cube = (flags & cudaArrayCubemap) != 0;
  Buffer& array = allocate(runtime, Buffer::Kind::array, shape.bytes());
  shape.address = array.address;
  array.shape = shape;
  return array.address;
}

Texture texture_in(Runtime& runtime, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) return array_at(runtime, Address(resource.res.array.array)).shape;
  require_argument(resource.resType == cudaResourceTypeLinear || resource.resType == cudaResourceTypePitch2D,
                   "cuda.bad_resource"_id);
  const auto& [memory, format, width, height, pitch] = resource.res.pitch2D;  // linear memory starts the same way
  Texture texture = texture_of(format);
  texture.address = Address(memory);
  require_argument(texture.address % kTextureAlignment == 0,
                   {"cuda.texture_alignment"_id, {{"bytes", kTextureAlignment}}});
  if (resource.resType == cudaResourceTypeLinear) {
    texture.width = int64_t(resource.res.linear.sizeInBytes / texture.channels / bytes_of(texture.element));
  } else {
    require_argument(std::max(width, height) <= kLargestSide && pitch <= INT32_MAX && pitch % 32 == 0,
                     "cuda.texture_size"_id);
    texture.width = int64_t(width);
    texture.height = int64_t(height);
    texture.padding = int64_t(pitch) - texture.row_bytes();
  }
  require_argument(texture.width > 0 && texture.height > 0 && texture.padding >= 0 &&
                       runtime.device.at(texture.address, texture.bytes()) != nullptr,
                   "cuda.texture_outside"_id);
  return texture;
}

uint64_t add_texture(Runtime& runtime, const cudaResourceDesc& where, const cudaTextureDesc& wishes) {
  Texture texture = texture_in(runtime, where);
  texture.sampling = sampling_of(wishes, texture);
  if (where.resType == cudaResourceTypeLinear) texture.sampling.border = {};
  return runtime.device.add_texture(texture);
}

Buffer& array_at(Runtime& runtime, Address handle) {
  Buffer* array = runtime.memory.find(handle);
  if (array == nullptr || array->kind != Buffer::Kind::array || array->address != handle)
    fail(cudaErrorInvalidResourceHandle, FindingKind::bad_handle, "cuda.not_an_array"_id);
  if (array->freed_at) fail(cudaErrorInvalidResourceHandle, FindingKind::use_after_free, describe_freeing(*array));
  return *array;
}

void add_texture_calls(Calls& calls) {
  calls.add("cudaMalloc3DArray", allocate_array);
  calls.add("cudaMallocArray",
            [](Runtime& runtime, Pointer<Address> result, Pointer<cudaChannelFormatDesc> format, size_t width,
               size_t height, unsigned flags) { allocate_array(runtime, result, format, {width, height, 0}, flags); });
  calls.add("cudaFreeArray",
            [](Runtime& runtime, Address array) { free_after_waiting(runtime, array, {Buffer::Kind::array}); });
  calls.add("cudaCreateTextureObject", create_texture);
  calls.add("cudaCreateSurfaceObject",
            [](Runtime& runtime, Pointer<uint64_t> result, Pointer<cudaResourceDesc> resource) {
              const cudaResourceDesc where = runtime.take(resource);
              require_argument(where.resType == cudaResourceTypeArray, "cuda.surface_needs_array"_id);
              runtime.give(result, runtime.device.add_texture(texture_in(runtime, where)));
            });
  for (const char* name : {"cudaDestroyTextureObject", "cudaDestroySurfaceObject"}) calls.add(name, destroy);
}

}  // namespace warploom::runtime
