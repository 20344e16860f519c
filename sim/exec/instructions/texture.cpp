// Textures and surfaces, through texture and surface objects.
#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/device/texture_unit.h"
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Type;

// An operand such as [object, {x, y}], or [object, {layer, x, y}].
struct Coordinates {
  Slot object;
  Slot layer;
  std::array<Slot, 3> point;
  int axes = 0;
  bool is_cube = false;
  int instruction;

  Coordinates(Decoder& d, size_t position, Type type) : instruction(d.index()) {
    const int geometry = d.require_one_of({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    const bool is_layered = geometry > 2 && geometry != 5;
    is_cube = geometry > 4;
    axes = is_cube ? 3 : geometry % 3 + 1;
    const ptx::Operand& operand = d.operand(position);
    if (operand.items.size() != 2 || int(operand.items[1].items.size()) < axes + int(is_layered))
      d.unsupported("unsupported.coordinates"_id);
    const std::vector<ptx::Operand>& parts = operand.items[1].items;
    object = d.source(operand.items[0], Type::u64);
    layer = is_layered ? d.source(parts[0], Type::u32) : d.layout().constant(0, 4);
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = axis < axes ? d.source(parts[axis + int(is_layered)], type) : d.layout().constant(0, 4);
  }

  std::pair<const Texture&, std::byte*> image(const Warp& warp, int lane) const {
    const Device& device = warp.context->state.device;
    const Texture* texture = device.texture(warp.get(object, lane));
    std::byte* data = texture == nullptr ? nullptr : device.at(texture->address, texture->bytes());
    if (data == nullptr) {
      warp.context->stop(FindingKind::out_of_bounds, Context::culprit(warp, instruction, lane),
                         "address.no_texture"_id);
    }
    tell(warp, Topic::accesses, &Observer::uses_image, size_t(device.near(texture->address)->index),
         Use{.is_sampled = true});
    return {*texture, data};
  }

  std::array<int64_t, 3> indices(const Warp& warp, int lane) const {
    return {int32_t(warp.get(point[0], lane)), int32_t(warp.get(point[1], lane)),
            int32_t(warp.get(axes == 3 ? point[2] : layer, lane))};
  }

  Texture::Texel texel(const Warp& warp, int lane, bool by_index) const {
    const auto [texture, data] = image(warp, lane);
    if (by_index) {
      const auto [x, y, z] = indices(warp, lane);
      return TextureUnit{texture}.fetch(data, x, y, z);
    }
    const auto along = [&](int axis) { return from_word<float>(uint32_t(warp.get(point[axis], lane))); };
    const auto number = uint32_t(warp.get(layer, lane));
    return is_cube ? TextureUnit{texture}.sample_cube(data, {along(0), along(1), along(2)}, number)
                   : TextureUnit{texture}.sample(data, {along(0), along(1), along(2)}, axes, number);
  }
};

void sample(Decoder& d) {
  d.ignore({"v4"});
  if (bytes_of(d.type(0)) != 4 || d.items(0).size() != 4 || d.operand_count() != 2) d.unsupported();
  const bool by_index = d.type(1) != Type::f32;
  d.emit([=, at = Coordinates(d, 1, d.type(1)), to = d.results(0, d.type(0))](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const Texture::Texel texel = at.texel(warp, lane, by_index);
      for (size_t i = 0; i < texel.size(); ++i) warp.set(to[i], lane, texel[i]);
    }
  });
}

// A surface's x counts bytes.
template <bool kStores>
void use_surface(Decoder& d) {
  enum Outside : uint8_t { traps, clamps, gives_zero };
  const int outside = d.require_one_of({"trap", "clamp", "zero"});
  if (!d.take("b")) d.unsupported();
  d.ignore({"v2", "v4", "ca", "cg", "cs", "cv", "wb", "wt"});
  d.program().observes_order = true;
  const std::vector<Slot> values = kStores ? d.sources(1, d.type()) : d.results(0, d.type());
  const int bytes = bytes_of(d.type());
  d.emit([=, at = Coordinates(d, kStores ? 0 : 1, Type::s32), size = bytes * int64_t(values.size())](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const auto [surface, data] = at.image(warp, lane);
      const auto [x, y, z] = at.indices(warp, lane);
      const int64_t near_x = std::max<int64_t>(0, std::min(x, surface.row_bytes() - size));
      const int64_t near_y = std::clamp<int64_t>(y, 0, surface.height - 1);
      const int64_t near_z = std::clamp<int64_t>(z, 0, surface.depth - 1);
      const bool is_served =
          size <= surface.row_bytes() && (outside == clamps || (x == near_x && y == near_y && z == near_z));
      if (!is_served && outside == traps) {
        warp.context->stop(FindingKind::out_of_bounds, Context::culprit(warp, at.instruction, lane),
                           {"address.outside_surface"_id, {{"x", x}, {"y", y}}});
      }
      const auto offset = uint64_t(surface.offset_of_row(near_y, near_z) + near_x);
      if (kStores && is_served) {
        const Extent cells{offset, offset + size};
        tell(warp, Topic::accesses, &Observer::uses_image,
             size_t(warp.context->state.device.near(surface.address)->index), Use{.stored = cells, .written = cells});
      }
      for (size_t i = 0; i < values.size(); ++i) {
        std::byte* cell = data + offset + i * bytes;
        const uint64_t value = warp.get(values[i], lane);
        if (kStores && is_served) std::memcpy(cell, &value, bytes);
        if (!kStores) warp.set(values[i], lane, is_served ? read_bits(cell, bytes) : 0);
      }
    }
  });
}

}  // namespace

const Family& texture_family() {
  static const Family family{
      {Opcode::tex, sample}, {Opcode::suld, use_surface<false>}, {Opcode::sust, use_surface<true>}};
  return family;
}

}  // namespace warploom::exec
