// Which lane a shuffle reads.
#pragma once

#include "sim/ptx/module.h"

namespace warploom::ptx {

enum class ShuffleMode : uint8_t { up, down, butterfly, by_index };

inline ShuffleMode shuffle_mode_of(const Instruction& shuffle) {
  if (shuffle.has("up")) return ShuffleMode::up;
  if (shuffle.has("down")) return ShuffleMode::down;
  return shuffle.has("bfly") ? ShuffleMode::butterfly : ShuffleMode::by_index;
}

// The control word's second byte marks the bits that number a lane's segment, and its first byte is the lane at which
// that segment ends. There is no source past it, and the lane then keeps its own value.
constexpr std::optional<int> shuffle_source(ShuffleMode mode, int lane, uint32_t distance, uint32_t control) {
  const int b = int(distance & 31);
  const int segment_bits = int(control >> 8 & 31);
  const int edge = (lane & segment_bits) | int(control & 31 & ~segment_bits);
  const int from = std::array{lane - b, lane + b, lane ^ b, (lane & segment_bits) | (b & ~segment_bits)}[int(mode)];
  return (mode == ShuffleMode::up ? from >= edge : from <= edge) ? std::optional(from) : std::nullopt;
}

}  // namespace warploom::ptx
