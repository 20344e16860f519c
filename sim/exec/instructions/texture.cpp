// Reading textures, through texture objects.
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/image.h"

#include <functional>

namespace warploom::exec {
namespace {

using ptx::Type;
using Geometry = TexturePlace::Geometry;
using Lookup = std::function<Texture::Texel(const TextureUnit&, const TexturePlace&, std::array<int64_t, 3> indices)>;

// Four words, four halves, or two pairs of halves. A predicate may follow, to say that the texel was in memory.
void look_up(Decoder& d, size_t offset_position, const Lookup& lookup) {
  d.ignore({"v2", "v4"});
  const Type type = d.type(0);
  const std::vector<ptx::Operand>& results = d.operand(0).items;
  const bool tells_presence = results.size() == 2 && results[0].is(ptx::Operand::Kind::list);
  std::vector<Slot> to;
  for (const ptx::Operand& it : tells_presence ? results[0].items : results) to.push_back(d.result(it, type));
  if (to.size() != (type == Type::f16x2 ? 2 : 4) || d.operand_count() > offset_position + 1)
    d.unsupported("unsupported.operand_count"_id);
  if (tells_presence)
    d.emit([present = d.result(results[1], Type::pred)](Warp& warp) { warp.write_mask(present, kAllLanes); });
  std::vector<Slot> offset;
  if (d.operand_count() > offset_position) {
    if (!d.operand(offset_position).is(ptx::Operand::Kind::list)) d.unsupported("unsupported.operand"_id);
    offset = d.sources(offset_position, Type::s32);
  }
  d.emit([=, at = Coordinates(d, 1, d.type(1))](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      TexturePlace place{.geometry = at.geometry};
      if (at.is_layered) place.layer = uint32_t(warp.get(at.layer, lane));
      std::array<int64_t, 3> indices = at.indices(warp, lane);
      for (size_t axis = 0; axis < 3; ++axis) {
        place.point[axis] = std::bit_cast<float>(uint32_t(warp.get(at.point[axis], lane)));
        if (axis < offset.size()) indices[axis] += place.offset[axis] = int32_t(warp.get(offset[axis], lane));
      }
      const Image image = at.image(warp, lane);
      Texture::Texel texel = lookup({image.texture, image.data}, place, indices);
      if (is_half(type)) {
        for (uint32_t& channel : texel) channel = kF16.encode(std::bit_cast<float>(channel));
      }
      for (size_t i = 0; i < to.size(); ++i)
        warp.set(to[i], lane, to.size() == 4 ? texel[i] : texel[2 * i] | texel[2 * i + 1] << 16);
    }
  });
}

// A texture has only one level here, so the operands that choose a level change nothing.
void sample(Decoder& d) {
  const int level_operands = std::max(d.take_one_of({"base", "level", "grad"}), 0);
  const bool by_index = d.type(1) != Type::f32;
  look_up(d, 2 + level_operands,
          [=](const TextureUnit& unit, const TexturePlace& place, std::array<int64_t, 3> indices) {
            return by_index ? unit.fetch(indices) : unit.sample(place);
          });
}

void gather(Decoder& d) {
  const int channel = d.require_one_of({"r", "g", "b", "a"});
  look_up(d, 2, [=](const TextureUnit& unit, const TexturePlace& place, auto /*indices*/) {
    return unit.gather(place, channel);
  });
}

}  // namespace

Image image_in(const Warp& warp, Slot object, int lane, int instruction) {
  const Device& device = warp.context->state.device;
  const Texture* texture = device.texture(warp.get(object, lane));
  std::byte* data = texture == nullptr ? nullptr : device.at(texture->address, texture->bytes());
  if (data == nullptr)
    warp.context->stop(FindingKind::out_of_bounds, Context::culprit(warp, instruction, lane), "address.no_texture"_id);
  tell_of_image(warp, texture->address, Use{.is_sampled = true});
  return {*texture, data};
}

Coordinates::Coordinates(Decoder& d, size_t position, Type type) : instruction(d.index()) {
  const int layered = d.take_one_of({"a1d", "a2d", "a3d", "acube"});
  is_layered = layered >= 0;
  geometry = Geometry(is_layered ? layered : d.require_one_of({"1d", "2d", "3d", "cube"}));
  const int axes = std::min(int(geometry) + 1, 3);
  const int first = is_layered ? 1 : 0;
  const ptx::Operand& operand = d.operand(position);
  if (operand.items.size() != 2) d.unsupported("unsupported.coordinates"_id);
  const ptx::Operand& all = operand.items[1];
  const auto parts = all.is(ptx::Operand::Kind::list) ? std::span(all.items) : std::span(&all, 1);
  if (int(parts.size()) < first + axes) d.unsupported("unsupported.coordinates"_id);
  object = d.source(operand.items[0], Type::u64);
  layer = is_layered ? d.source(parts[0], Type::u32) : d.layout().constant(0, 4);
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = axis < axes ? d.source(parts[first + axis], type) : d.layout().constant(0, 4);
}

std::array<int64_t, 3> Coordinates::indices(const Warp& warp, int lane) const {
  return {int32_t(warp.get(point[0], lane)), int32_t(warp.get(point[1], lane)),
          int32_t(warp.get(geometry == Geometry::volume ? point[2] : layer, lane))};
}

void ask_size(Decoder& d) {
  const int axis = d.require_one_of({"width", "height", "depth"});
  if (d.operand(1).items.size() != 1) d.unsupported("unsupported.operand"_id);
  d.emit([=, instruction = d.index(), object = d.source(d.operand(1).items[0], Type::u64),
          to = d.result(0, Type::b32)](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const Texture& it = image_in(warp, object, lane, instruction).texture;
      const int64_t depth = it.is_cube ? it.depth / 6 : it.depth;
      warp.set(to, lane, std::array{it.width, it.height, depth > 1 ? depth : 0}[axis]);
    }
  });
}

const Family& texture_family() {
  static const Family family{{Opcode::tex, sample}, {Opcode::tld4, gather}, {Opcode::txq, ask_size}};
  return family;
}

}  // namespace warploom::exec
