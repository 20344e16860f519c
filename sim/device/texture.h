// A texture of one to four channels, and how it is to be sampled.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/core/element.h"

namespace warploom {

struct Sampling {
  enum class Edge : uint8_t { wrap, clamp, mirror, border };  // numbered as the driver's address modes
  Edge edge = Edge::clamp;
  bool linear = false;      // blend neighbouring texels
  bool normalized = false;  // coordinates run from 0 to 1

  // Only whole programs set the rest.
  std::optional<std::array<Edge, 3>> edges;  // for each axis, if they differ
  bool as_fraction = false;                  // an integer is read as a share of its type's largest
  std::array<uint32_t, 4> border{};
};

struct Texture {
  using Texel = std::array<uint32_t, 4>;  // each channel as the bits of a float or an int

  uint64_t address = 0;
  Element element = Element::f32;
  int channels = 1;
  int64_t width = 0;
  int64_t height = 1;
  Sampling sampling;
  int64_t depth = 1;    // slices, layers, or the faces of cubes
  int64_t padding = 0;  // bytes between rows
  bool is_cube = false;

  int64_t row_bytes() const { return width * channels * bytes_of(element); }
  int64_t offset_of_row(int64_t y, int64_t z) const { return (z * height + y) * (row_bytes() + padding); }
  int64_t bytes() const { return offset_of_row(0, depth) - padding; }
};

}  // namespace warploom
