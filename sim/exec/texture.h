// A 1D or 2D texture of one to four channels, and how the texture unit samples it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/core/element.h"

namespace warploom::exec {

struct Sampling {
  enum class Edge : uint8_t { wrap, clamp, mirror, border };  // numbered as the driver's address modes
  Edge edge = Edge::clamp;
  bool linear = false;      // blend neighbouring texels
  bool normalized = false;  // coordinates run from 0 to 1
};

struct Texture {
  using Texel = std::array<uint32_t, 4>;  // each channel as the bits of a float or an int

  uint64_t address = 0;
  Element element = Element::f32;
  int channels = 1;
  int64_t width = 0;
  int64_t height = 1;
  Sampling sampling;

  int64_t row_bytes() const { return width * channels * bytes_of(element); }
  Texel fetch(const std::byte* data, int64_t x, int64_t y) const;  // zeros outside the texture
  Texel sample(const std::byte* data, float x, float y, bool is_2d) const;
};

}  // namespace warploom::exec
