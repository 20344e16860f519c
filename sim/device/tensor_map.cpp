#include "sim/device/tensor_map.h"

#include <algorithm>

#include "sim/core/bytes.h"

namespace warploom {
namespace {

using Type = TensorMap::Type;

// The bytes are laid out as an H100's driver does it. Sizes are kept less one, and strides in sixteens.
struct Field {
  int first_bit;
  int bits;

  constexpr Field operator[](int index) const { return {first_bit + index * bits, bits}; }
};
constexpr Field kRank{68, 3};
constexpr Field kFormat{71, 4};
constexpr Field kInterleave{75, 2};
constexpr Field kSwizzle{77, 2};
constexpr Field kNanFill{79, 1};
constexpr Field kRoundsToTf32{80, 1};
constexpr Field kPromotion{81, 2};
constexpr Field kLowStrides{96, 32};
constexpr Field kHighStrides{224, 4};
constexpr Field kSizes{256, 32};
constexpr Field kSteps{416, 3};
constexpr Field kBox{440, 8};

constexpr std::array kFormats{Type::u8,  Type::u16, Type::u32,     Type::i32, Type::u64, Type::i64,
                              Type::f16, Type::f32, Type::f32_ftz, Type::f64, Type::bf16};
constexpr std::array kTensorElements{Element::u8,  Element::u16, Element::u32, Element::i32, Element::u64,
                                     Element::i64, Element::f16, Element::f32, Element::f64, Element::bf16,
                                     Element::f32, Element::f32, Element::f32};

constexpr uint64_t kLargestBoxBytes = 228 << 10;  // an SM's shared memory

Message problem_with_dimension(const TensorMap& map, int dimension, uint64_t alignment) {
  const auto outside = [&](MessageId problem, uint64_t value) {
    return Message{problem, {{"dimension", dimension}, {"value", value}, {"alignment", alignment}}};
  };
  const uint64_t stride = dimension == 0 ? 0 : map.strides[dimension];
  if (map.sizes[dimension] - 1 > UINT32_MAX) return outside("tensor_map.size"_id, map.sizes[dimension]);
  if (stride % alignment != 0 || stride >> 40 != 0) return outside("tensor_map.stride"_id, stride);
  if (map.box[dimension] - 1 >= 256) return outside("tensor_map.box"_id, map.box[dimension]);
  if (map.steps[dimension] - 1 >= 8) return outside("tensor_map.step"_id, map.steps[dimension]);
  return {};
}

}  // namespace

TensorMap TensorMap::from_bytes(const std::byte* bytes) {
  const auto get = [&](Field field) {
    return low_bits(read_as<uint64_t>(bytes + field.first_bit / 8) >> field.first_bit % 8, field.bits);
  };
  TensorMap map{.address = read_as<uint64_t>(bytes),
                .type = kFormats[get(kFormat) % kFormats.size()],
                .rank = uint8_t(get(kRank) + 1),
                .swizzle = Swizzle(get(kSwizzle)),
                .interleave = Interleave(get(kInterleave)),
                .l2_promotion = uint8_t(get(kPromotion)),
                .fills_with_nan = uint8_t(get(kNanFill))};
  if (get(kRoundsToTf32) != 0) map.type = map.type == Type::f32_ftz ? Type::tf32_ftz : Type::tf32;
  for (int i = 0; i < kMostDimensions; ++i) {
    map.sizes[i] = get(kSizes[i]) + 1;
    map.box[i] = get(kBox[i]) + 1;
    map.steps[i] = get(kSteps[i]) + 1;
    if (i > 0) map.strides[i] = (get(kHighStrides[i - 1]) << 32 | get(kLowStrides[i - 1])) * 16;
  }
  return map;
}

std::string TensorMap::bytes() const {
  std::string bytes(kBytes, '\0');
  const auto set = [&](Field field, uint64_t value) {
    char* at = &bytes[field.first_bit / 8];
    write_as(at, read_as<uint64_t>(at) | low_bits(value, field.bits) << field.first_bit % 8);
  };
  const Type format = type == Type::tf32 ? Type::f32 : type == Type::tf32_ftz ? Type::f32_ftz : type;
  write_as(bytes.data(), address);
  set(kRank, rank - 1);
  set(kFormat, std::ranges::find(kFormats, format) - kFormats.begin());
  set(kInterleave, uint64_t(interleave));
  set(kSwizzle, uint64_t(swizzle));
  set(kNanFill, fills_with_nan);
  set(kRoundsToTf32, format != type);
  set(kPromotion, l2_promotion);
  for (int i = 0; i < kMostDimensions; ++i) {
    set(kSizes[i], sizes[i] - 1);
    set(kBox[i], box[i] - 1);
    set(kSteps[i], steps[i] - 1);
    if (i == 0) continue;
    set(kLowStrides[i - 1], strides[i] / 16);
    set(kHighStrides[i - 1], strides[i] / 16 >> 32);
  }
  return bytes;
}

Message TensorMap::problem() const {
  if (type > Type::tf32_ftz || swizzle > Swizzle::bytes_128 || interleave > Interleave::bytes_32 || l2_promotion > 3 ||
      fills_with_nan > 1)
    return "tensor_map.unknown_choice"_id;
  if (rank < 1 || rank > kMostDimensions) return {"tensor_map.rank"_id, {{"rank", int{rank}}}};
  const uint64_t alignment = interleave == Interleave::bytes_32 ? 32 : 16;
  if (address % alignment != 0) return {"tensor_map.address"_id, {{"alignment", alignment}}};
  for (int dimension = 0; dimension < rank; ++dimension) {
    if (Message found = problem_with_dimension(*this, dimension, alignment); !found.empty()) return found;
  }
  if (fills_with_nan != 0 && !is_float(element())) return "tensor_map.nan"_id;
  if (rows() * row_bytes() > kLargestBoxBytes)
    return {"tensor_map.large_box"_id, {{"bytes", rows() * row_bytes()}, {"most", kLargestBoxBytes}}};
  if (interleave != Interleave::none) return rank < 3 ? "tensor_map.interleave"_id : Message();
  const int row = int(box[0]) * element_bytes();
  if (row % 16 != 0) return {"tensor_map.row"_id, {{"bytes", row}}};
  if (swizzle != Swizzle::none && row > swizzle_bytes())
    return {"tensor_map.wide_row"_id, {{"bytes", row}, {"swizzle", swizzle_bytes()}}};
  return {};
}

Type TensorMap::type_for(Element element) {
  if (element == Element::i8) return Type::u8;
  if (element == Element::i16) return Type::u16;
  return Type(std::ranges::find(kTensorElements, element) - kTensorElements.begin());
}

Element TensorMap::element() const { return kTensorElements[size_t(type)]; }

uint64_t TensorMap::rows() const {
  uint64_t count = 1;
  for (int dimension = 1; dimension < rank; ++dimension) count *= taken(dimension);
  return count;
}

}  // namespace warploom
