// Reading and changing arrays, through surface objects. A surface's x counts bytes, except in sust.p.
#include <algorithm>
#include <cmath>

#include "sim/core/bytes.h"
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/image.h"

namespace warploom::exec {
namespace {

using ptx::Type;

// Calls use(warp, lane, surface, cell) for each lane. The cell is null where the lane is not served.
// `bytes` is 0 for a whole texel.
template <typename Visit>
void for_each_cell(Decoder& d, bool stores, int64_t bytes, const Visit& use) {
  enum Outside : uint8_t { traps, clamps, gives_zero };
  const int outside = d.require_one_of({"trap", "clamp", "zero"});
  d.ignore({"v2", "v4", "ca", "cg", "cs", "cv", "wb", "wt"});
  d.emit([=, at = Coordinates(d, stores ? 0 : 1, Type::s32)](Warp& warp) {
    warp.context->observe_order();
    for (const int lane : LanesOf(warp.active)) {
      const auto [surface, data] = at.image(warp, lane);
      const int64_t size = bytes != 0 ? bytes : surface.row_bytes() / surface.width;
      auto [x, y, z] = at.indices(warp, lane);
      if (bytes == 0) x *= size;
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
      if (stores && is_served) {
        const Extent cells{offset, offset + size};
        tell_of_image(warp, surface.address, Use{.stored = cells, .written = cells});
      }
      use(warp, lane, surface, is_served ? data + offset : nullptr);
    }
  });
}

void load(Decoder& d) {
  d.require_one_of({"b"});
  const std::vector<Slot> values = d.results(0, d.type());
  const int bytes = bytes_of(d.type());
  for_each_cell(d, false, bytes * int64_t(values.size()),
                [=](Warp& warp, int lane, const Texture&, const std::byte* cell) {
                  for (size_t i = 0; i < values.size(); ++i)
                    warp.set(values[i], lane, cell == nullptr ? 0 : read_bits(cell + i * bytes, bytes));
                });
}

// sust.p takes a 32-bit value for each channel, and stores the nearest that the channel can hold, toward zero.
uint64_t as_channel(uint32_t word, Element element) {
  if (element == Element::f16) {
    const auto value = std::bit_cast<float>(word);
    if (!std::isnan(value)) return kF16.encode(value, Rounding::zero);
    return kF16.encode(std::copysign(HUGE_VAL, value)) |
           std::max<uint64_t>(low_bits(word >> 13, kF16.fraction_bits), 1);
  }
  const auto largest = int64_t(low_bits(~uint64_t{0}, 8 * bytes_of(element)));
  if (element == Element::i8 || element == Element::i16)
    return std::clamp<int64_t>(int32_t(word), ~(largest / 2), largest / 2);
  return std::min<int64_t>(word, largest);
}

void store(Decoder& d) {
  const bool converts = d.require_one_of({"b", "p"}) == 1;
  const std::vector<Slot> values = d.sources(1, d.type());
  const int bytes = bytes_of(d.type());
  for_each_cell(d, true, converts ? 0 : bytes * int64_t(values.size()),
                [=](Warp& warp, int lane, const Texture& surface, std::byte* cell) {
                  const size_t count = converts ? surface.channels : values.size();
                  const int step = converts ? bytes_of(surface.element) : bytes;
                  for (size_t i = 0; cell != nullptr && i < count; ++i) {
                    const uint64_t given = i < values.size() ? warp.get(values[i], lane) : 0;
                    const uint64_t value = converts ? as_channel(given, surface.element) : given;
                    std::memcpy(cell + i * step, &value, step);
                  }
                });
}

void reduce(Decoder& d) {
  d.require_one_of({"b"});
  const int operation = d.require_one_of({"add", "min", "max", "and", "or"});
  const Type type = d.type();
  if (!is_integer(type)) d.unsupported("unsupported.type"_id);
  for_each_cell(d, true, bytes_of(type),
                [=, value = d.source(d.items(1)[0], type)](Warp& warp, int lane, const Texture&, std::byte* cell) {
                  if (cell == nullptr) return;
                  const uint64_t a = read_bits(cell, bytes_of(type));
                  const uint64_t b = warp.get(value, lane);
                  const bool is_less =
                      is_signed(type) ? sign_extend(a, bits_of(type)) < sign_extend(b, bits_of(type)) : a < b;
                  const uint64_t result = std::array{a + b, is_less ? a : b, is_less ? b : a, a & b, a | b}[operation];
                  std::memcpy(cell, &result, bytes_of(type));
                });
}

}  // namespace

const Family& surface_family() {
  static const Family family{
      {Opcode::suld, load}, {Opcode::sust, store}, {Opcode::sured, reduce}, {Opcode::suq, ask_size}};
  return family;
}

}  // namespace warploom::exec
