// What the instructions on textures and on surfaces share.
#pragma once

#include "sim/device/texture_unit.h"
#include "sim/exec/decoder.h"

namespace warploom::exec {

struct Image {
  const Texture& texture;
  std::byte* data;
};

// The texture or surface object in a lane's slot. Stops the launch if there is none.
Image image_in(const Warp& warp, Slot object, int lane, int instruction);

// An operand such as [object, {x, y}], or [object, {layer, x, y}].
struct Coordinates {
  Coordinates(Decoder& decoder, size_t position, ptx::Type type);

  Image image(const Warp& warp, int lane) const { return image_in(warp, object, lane, instruction); }
  std::array<int64_t, 3> indices(const Warp& warp, int lane) const;

  TexturePlace::Geometry geometry;
  bool is_layered;
  Slot object;
  Slot layer;
  std::array<Slot, 3> point;
  int instruction;
};

// txq and suq
void ask_size(Decoder& decoder);

}  // namespace warploom::exec
