// Textures and surfaces in one and two dimensions, through texture and surface objects.
#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Type;

// An operand such as [object, {x, y}].
struct Coordinates {
  Slot object;
  Slot x;
  Slot y;
  bool is_2d;
  int instruction;

  Coordinates(Decoder& d, size_t position, Type type)
      : is_2d(d.require_one_of({"1d", "2d"}) == 1), instruction(d.index()) {
    const ptx::Operand& operand = d.operand(position);
    if (operand.items.size() != 2 || operand.items[1].items.size() < (is_2d ? 2U : 1U))
      d.unsupported("with these coordinates");
    object = d.source(operand.items[0], Type::u64);
    x = d.source(operand.items[1].items[0], type);
    y = is_2d ? d.source(operand.items[1].items[1], type) : d.layout().constant(0, 4);
  }

  std::pair<const Texture&, std::byte*> image(const Warp& warp, int lane) const {
    const Device& device = warp.context->state.device;
    const Texture* texture = device.texture(warp.get(object, lane));
    std::byte* data =
        texture == nullptr ? nullptr : device.at(texture->address, texture->row_bytes() * texture->height);
    if (data == nullptr) {
      warp.context->stop("out_of_bounds", Context::culprit(warp, instruction, lane),
                         "uses a texture or surface object that does not exist.");
    }
    return {*texture, data};
  }
};

void sample(Decoder& d) {
  d.ignore({"v4"});
  if (bytes_of(d.type(0)) != 4 || d.items(0).size() != 4 || d.operand_count() != 2) d.unsupported();
  const bool by_index = d.type(1) != Type::f32;
  d.emit([=, at = Coordinates(d, 1, d.type(1)), to = d.results(0, d.type(0))](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const auto [texture, data] = at.image(warp, lane);
      const auto x = uint32_t(warp.get(at.x, lane));
      const auto y = uint32_t(warp.get(at.y, lane));
      const Texture::Texel texel = by_index ? texture.fetch(data, int32_t(x), int32_t(y))
                                            : texture.sample(data, from_word<float>(x), from_word<float>(y), at.is_2d);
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
      const int64_t x = int32_t(warp.get(at.x, lane));
      const int64_t y = int32_t(warp.get(at.y, lane));
      const int64_t near_x = std::max<int64_t>(0, std::min(x, surface.row_bytes() - size));
      const int64_t near_y = std::clamp<int64_t>(y, 0, surface.height - 1);
      const bool is_served = size <= surface.row_bytes() && (outside == clamps || (x == near_x && y == near_y));
      if (!is_served && outside == traps) {
        warp.context->stop("out_of_bounds", Context::culprit(warp, at.instruction, lane),
                           fmt::format("uses byte {} of row {}, which is outside the surface.", x, y));
      }
      for (size_t i = 0; i < values.size(); ++i) {
        std::byte* cell = data + near_y * surface.row_bytes() + near_x + i * bytes;
        const uint64_t value = warp.get(values[i], lane);
        if (kStores && is_served) std::memcpy(cell, &value, bytes);
        if (!kStores) warp.set(values[i], lane, is_served ? read_bits(cell, bytes) : 0);
      }
    }
  });
}

}  // namespace

const Family& texture_family() {
  static const Family family{{"tex", sample}, {"suld", use_surface<false>}, {"sust", use_surface<true>}};
  return family;
}

}  // namespace warploom::exec
