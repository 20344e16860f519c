// What the texture unit gives for a place in a texture.
#pragma once

#include <cstddef>

#include "sim/device/texture.h"

namespace warploom {

struct TextureUnit : Texture {
  Texel fetch(const std::byte* data, int64_t x, int64_t y, int64_t z) const;  // the border outside the texture
  // `layer` counts only if there are fewer than three axes.
  Texel sample(const std::byte* data, const std::array<float, 3>& point, int axes, int64_t layer) const;
  Texel sample_cube(const std::byte* data, const std::array<float, 3>& direction, int64_t layer) const;
};

}  // namespace warploom
