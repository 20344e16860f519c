// The 64 bits that tell wgmma how a matrix lies in shared memory.
#pragma once

#include <cstdint>

namespace warploom::ptx {

// B is taken on its side, like A: a row is 32 bytes along k. Memory is read in pieces of 16 bytes.
struct MatrixDescriptor {
  static constexpr uint32_t kPieceBytes = 16;
  static constexpr uint32_t kAddresses = 1 << 18;

  explicit constexpr MatrixDescriptor(uint64_t bits)
      : start((bits & 0x3fff) * kPieceBytes),
        leading((bits >> 16 & 0x3fff) * kPieceBytes),
        stride((bits >> 32 & 0x3fff) * kPieceBytes),
        base_offset(bits >> 49 & 7),
        pieces(bits >> 62 == 0 ? 1 : 16 >> (bits >> 62)) {}

  // The address of half of a row.
  constexpr uint32_t half_of_row(uint32_t row, uint32_t half) const {
    return swizzled(start + row / 8 * stride + row % 8 * pieces * kPieceBytes +
                    half * (pieces == 1 ? leading : kPieceBytes));
  }

  // In a matrix that is transposed, a piece holds element k of eight rows.
  constexpr uint32_t of_eight_rows(uint32_t eighth, uint32_t k) const {
    const uint32_t along = eighth % pieces * kPieceBytes + eighth / pieces * (pieces == 1 ? stride : leading);
    return swizzled(start + along + k % 8 * pieces * kPieceBytes + k / 8 * (pieces == 1 ? leading : stride));
  }

  // Pieces change places within each line of 128 bytes, going by the line's own address.
  constexpr uint32_t swizzled(uint32_t address) const {
    return (address ^ (address / 128 - base_offset) % pieces * kPieceBytes) % kAddresses;
  }

  uint32_t start;
  uint32_t leading;  // PTX's "leading dimension byte offset"
  uint32_t stride;   // and its "stride dimension byte offset"
  uint32_t base_offset;
  uint32_t pieces;  // that the swizzle is wide; 1 for none
};

}  // namespace warploom::ptx
