// tensormap.replace and tensormap.cp_fenceproxy, with which a kernel makes a tensor map of its own.
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

enum class MapField : uint8_t { address, rank, box, size, stride, step, type, interleave, swizzle, fill };

void replace_in(TensorMap& map, MapField field, size_t dimension, uint64_t value) {
  using enum TensorMap::Type;
  constexpr std::array kTypes{u8, u16, u32, i32, u64, i64, f16, f32, f32_ftz, f64, bf16, tf32, tf32_ftz};
  switch (field) {
    case MapField::address: map.address = value; break;
    case MapField::rank: map.rank = value + 1; break;
    case MapField::box: map.box[dimension] = value; break;
    case MapField::size: map.sizes[dimension] = value; break;
    case MapField::stride: map.strides[dimension] = value; break;
    case MapField::step: map.steps[dimension] = value; break;
    case MapField::type: map.type = kTypes[value % kTypes.size()]; break;
    case MapField::interleave: map.interleave = TensorMap::Interleave(value); break;
    case MapField::swizzle: map.swizzle = TensorMap::Swizzle(value); break;
    case MapField::fill: map.fills_with_nan = value; break;
  }
}

// To observers it is a store to the map's first 32 bytes.
void replace_field(Decoder& d) {
  d.ignore({"tile", "b1024"});
  const auto field =
      MapField(d.require_one_of({"global_address", "rank", "box_dim", "global_dim", "global_stride", "element_stride",
                                 "elemtype", "interleave_layout", "swizzle_mode", "fill_mode"}));
  const size_t dimension = d.operand_count() > 2 ? d.operand(1).value + size_t(field == MapField::stride) : 0;
  if (dimension >= TensorMap::kMostDimensions) d.unsupported("unsupported.operand"_id);
  MemorySite site = site_at(d, d.operand(0), d.instruction().space(), Kind::store, 32);
  site.machine_bytes = 0;
  d.emit([=, number = add_site(d, site), values = d.source(d.operand_count() - 1, d.type())](Warp& warp) {
    for_each_part(warp, number, [&](const Access& access) {
      for (const int lane : LanesOf(access.lanes)) {
        if (!check_bytes(warp, site, lane, access.area, address_of(warp, site, lane), TensorMap::kBytes)) continue;
        TensorMap map = TensorMap::from_bytes(access.at(lane));
        replace_in(map, field, dimension, warp.get(values, lane));
        std::memcpy(access.at(lane), map.bytes().data(), TensorMap::kBytes);
      }
    });
  });
}

// Each lane of the warp copies one word. A map's second half is padding, which the tile compiler leaves unwritten, so
// it is not read.
void publish_map(Decoder& d) {
  constexpr int kWordsInUse = 16;
  d.ignore({"tensormap::generic", "sync", "aligned"});
  const auto word_of = [&](size_t position, Space space, Kind kind) {
    MemorySite site = bare_site(d, d.operand(position), space, kind);
    const Slot start = std::exchange(site.address, d.layout().temporary(8));
    d.emit([=, to = site.address](Warp& warp) {
      for (const int lane : LanesOf(warp.active))
        warp.set(to, lane, warp.get(start, lane) + 4 * (kind == Kind::load ? lane % kWordsInUse : lane));
    });
    site.bytes = site.machine_bytes = 4;
    site.is_strong = site.releases = false;
    return site;
  };
  const Slot word = d.layout().temporary(4);
  d.emit([](Warp& warp) { tell(warp, Topic::synchronisation, &Observer::lanes_meet, warp.number, warp.active); });
  emit_load(d, word_of(1, Space::shared, Kind::load), Type::b32, {word});
  d.emit([=](Warp& warp) {
    for (const int lane : LanesOf(warp.active & ~lanes_below(kWordsInUse))) warp.set(word, lane, 0);
  });
  emit_store(d, word_of(0, Space::global, Kind::store), Type::b32, {word});
  d.emit([instruction = d.index()](Warp& warp) {
    tell(warp, Topic::synchronisation, &Observer::lanes_meet, warp.number, warp.active);
    tell(warp, Topic::synchronisation, &Observer::fences, warp.number, warp.active, instruction);
  });
}

void change_map(Decoder& d) { d.require_one_of({"replace", "cp_fenceproxy"}) == 0 ? replace_field(d) : publish_map(d); }

}  // namespace

const Family& tensor_map_family() {
  static const Family family{{Opcode::tensormap, change_map}};
  return family;
}

}  // namespace warploom::exec
