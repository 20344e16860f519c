// A tensor map tells the tensor memory accelerator (TMA) how an array lies in global memory, and what box of it one
// copy moves. A program sees only its 128 bytes.
#pragma once

#include <array>
#include <string>

#include "sim/core/element.h"
#include "sim/core/message.h"

namespace warploom {

// Kept in traces by layout.
struct TensorMap {
  static constexpr int kMostDimensions = 5;
  static constexpr size_t kBytes = 128;
  static constexpr uint32_t kAlignment = 64;
  // These three are numbered as in cuda.h.
  enum class Type : uint8_t { u8, u16, u32, i32, u64, i64, f16, f32, f64, bf16, f32_ftz, tf32, tf32_ftz };
  enum class Swizzle : uint8_t { none, bytes_32, bytes_64, bytes_128 };
  enum class Interleave : uint8_t { none, bytes_16, bytes_32 };
  template <typename T>
  using Each = std::array<T, kMostDimensions>;  // the innermost dimension first

  uint64_t address = 0;
  Each<uint64_t> sizes{1, 1, 1, 1, 1};  // in elements
  Each<uint64_t> strides{};             // in bytes. The first is unused, since elements lie side by side
  Each<uint32_t> box{1, 1, 1, 1, 1};
  Each<uint32_t> steps{1, 1, 1, 1, 1};  // a copy takes every nth element of its box; but whole rows
  Type type = Type::u8;
  uint8_t rank = 1;
  Swizzle swizzle = Swizzle::none;
  Interleave interleave = Interleave::none;
  uint8_t l2_promotion = 0;    // as in cuda.h; it changes no result
  uint8_t fills_with_nan = 0;  // where a box lies outside the array; otherwise with zeros
  std::array<uint8_t, 2> unused{};

  static TensorMap from_bytes(const std::byte* bytes);
  std::string bytes() const;
  // Why cuTensorMapEncodeTiled would refuse it; empty if it would not.
  Message problem() const;

  static Type type_for(Element element);
  Element element() const;
  int element_bytes() const { return bytes_of(element()); }
  int swizzle_bytes() const { return swizzle == Swizzle::none ? 0 : 16 << int(swizzle); }

  // A box lies in shared memory row after row. A row runs along the innermost dimension.
  uint32_t taken(int dimension) const {
    return dimension == 0 ? box[0] : (box[dimension] + steps[dimension] - 1) / steps[dimension];
  }
  uint32_t row_bytes() const { return box[0] * element_bytes(); }
  uint32_t row_pitch() const { return std::max<uint32_t>(row_bytes(), swizzle_bytes()); }
  uint64_t rows() const;
  // A swizzle then exchanges pieces of 16 bytes within each line of 128, going by the line's own address.
  uint32_t swizzled(uint32_t shared_address) const {
    return shared_address ^ (shared_address >> 7 & ((1U << int(swizzle)) - 1)) << 4;
  }

  bool operator==(const TensorMap&) const = default;
};

}  // namespace warploom
