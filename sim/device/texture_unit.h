// What an H100's texture unit gives for a place in a texture, to the last bit. NVIDIA documents only that blending
// weights have eight bits. The other rules here were fitted to the hardware's results.
#pragma once

#include <cstddef>

#include "sim/device/texture.h"

namespace warploom {

struct TexturePlace {
  enum class Geometry : uint8_t { line, plane, volume, cube };

  Geometry geometry = Geometry::plane;
  std::array<float, 3> point{};  // for a cube, a direction
  std::optional<uint32_t> layer;
  std::array<int, 3> offset{};  // in whole texels
};

class TextureUnit {
 public:
  TextureUnit(const Texture& texture, const std::byte* data) : texture_(texture), data_(data) {}

  Texture::Texel fetch(const std::array<int64_t, 3>& index) const;  // zeros outside the texture
  Texture::Texel sample(const TexturePlace& place) const;
  // One channel of each of the four texels that blending would use.
  Texture::Texel gather(const TexturePlace& place, int channel) const;
  bool gives_floats() const { return is_float(texture_.element) || texture_.sampling.as_fraction; }

 private:
  struct Span;
  std::array<Span, 3> spans_of(const TexturePlace& place, bool blends) const;
  Span span_along(int axis, float coordinate, int offset, bool blends, bool is_normalized) const;
  bool holds(const std::array<int64_t, 3>& index) const;
  uint32_t stored(const std::array<int64_t, 3>& index, int channel) const;
  Texture::Texel returned(const std::array<int64_t, 3>& index) const;

  const Texture& texture_;
  const std::byte* data_;
};

}  // namespace warploom
