#include "gpu/worker/program/memory.h"

#include <array>

#include "sim/core/geometry.h"

namespace warploom::gpu {
namespace {

CUarray_format format_of(Element element) {
  switch (element) {
    case Element::i8: return CU_AD_FORMAT_SIGNED_INT8;
    case Element::u8: return CU_AD_FORMAT_UNSIGNED_INT8;
    case Element::i16: return CU_AD_FORMAT_SIGNED_INT16;
    case Element::u16: return CU_AD_FORMAT_UNSIGNED_INT16;
    case Element::i32: return CU_AD_FORMAT_SIGNED_INT32;
    case Element::u32: return CU_AD_FORMAT_UNSIGNED_INT32;
    case Element::f16: return CU_AD_FORMAT_HALF;
    default: return CU_AD_FORMAT_FLOAT;
  }
}

}  // namespace

CUtensorMap encoded(const TensorMap& map, uint64_t address) {
  CUtensorMap bytes{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver asks for a pointer
  void* start = reinterpret_cast<void*>(address);
  CALL_DRIVER(cuTensorMapEncodeTiled, &bytes, CUtensorMapDataType(map.type), map.rank, start, map.sizes.data(),
              &map.strides[1], map.box.data(), map.steps.data(), CUtensorMapInterleave(map.interleave),
              CUtensorMapSwizzle(map.swizzle), CUtensorMapL2promotion(map.l2_promotion),
              CUtensorMapFloatOOBfill(map.fills_with_nan));
  return bytes;
}

DeviceBuffer::DeviceBuffer(const BufferLayout& layout, std::string contents, std::string variable)
    : layout_(layout), contents_(std::move(contents)), variable_(std::move(variable)) {
  contents_.resize(layout.bytes);
  if (layout.texture.width > 0) {
    make_texture();
  } else if (variable_.empty()) {
    CALL_DRIVER(cuMemAlloc, &address_, std::max<size_t>(layout.bytes, 1));
    own_place_ = address_;
  }
}

void DeviceBuffer::make_texture() {
  const Texture& image = layout_.texture;
  const CUDA_ARRAY_DESCRIPTOR shape{size_t(image.width), size_t(image.height > 1 ? image.height : 0),
                                    format_of(image.element), unsigned(image.channels)};
  CALL_DRIVER(cuArrayCreate, &array_, &shape);
  CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_ARRAY};
  resource.res.array.hArray = array_;
  const auto edge = CUaddress_mode(image.sampling.edge);
  const CUDA_TEXTURE_DESC sampling{
      .addressMode = {edge, edge, edge},
      .filterMode = image.sampling.linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
      .flags = (image.sampling.normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
               (is_float(image.element) ? 0U : CU_TRSF_READ_AS_INTEGER),
  };
  CALL_DRIVER(cuTexObjectCreate, &texture_, &resource, &sampling, nullptr);
}

void DeviceBuffer::bind(CUmodule module) {
  if (!variable_.empty()) CALL_DRIVER(cuModuleGetGlobal, &address_, nullptr, module, variable_.c_str());
}

void DeviceBuffer::move_to(std::optional<int> place) {
  constexpr uint64_t kRun = 4096;  // of each two of these, one is in each half
  constexpr uint64_t kLargestMoved = 16 * kRun;
  if (own_place_ == 0 || layout_.bytes > kLargestMoved) return;
  if (place && other_places_ == 0) CALL_DRIVER(cuMemAlloc, &other_places_, layout_.bytes + 3 * kRun);
  address_ = place ? round_up(uint64_t{other_places_}, 2 * kRun) + *place * kRun : own_place_;
}

void DeviceBuffer::upload() const {
  if (array_ == nullptr) return CALL_DRIVER(cuMemcpyHtoD, address_, contents_.data(), contents_.size());
  const size_t row = contents_.size() / layout_.texture.height;
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = contents_.data(),
                           .srcPitch = row,
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = array_,
                           .WidthInBytes = row,
                           .Height = size_t(layout_.texture.height)};
  CALL_DRIVER(cuMemcpy2D, &copy);
}

std::string DeviceBuffer::download() const {
  std::string bytes = contents_;
  if (array_ == nullptr) CALL_DRIVER(cuMemcpyDtoH, bytes.data(), address_, bytes.size());
  return bytes;
}

}  // namespace warploom::gpu
