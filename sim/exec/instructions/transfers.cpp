#include "sim/exec/instructions/transfers.h"

#include "sim/core/bytes.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

template <typename Visit>
void with_element(Type type, Visit visit) {
  switch (bytes_of(type)) {
    case 1: return type == Type::s8 ? visit(int8_t{}) : visit(uint8_t{});
    case 2: return type == Type::s16 ? visit(int16_t{}) : visit(uint16_t{});
    case 4: return visit(uint32_t{});
    default: return visit(uint64_t{});
  }
}

// `first` is the first lane's. `is_alone` unless the element is one of a vector's.
template <typename T>
void gather(Warp& warp, const AddressPattern& pattern, const std::byte* first, Slot to, bool is_alone) {
  constexpr int kGroup = AddressPattern::kGroup;
  const int64_t* spread = pattern.distances.data();
  const auto by_groups = [&](size_t step) {
    WordFor<T>* words = warp.lanes<WordFor<T>>(to).data();
    for (int group = 0; group < kWarpSize; group += kGroup) {
      std::array<WordFor<T>, kGroup> values;
      for (int i = 0; i < kGroup; ++i) values[i] = to_word(read_as<T>(first + spread[group] + i * step));
      std::memcpy(words + group, values.data(), sizeof(values));
    }
  };
  if (pattern.is_in_repeats) return by_groups(0);
  if (pattern.is_in_runs && is_alone) return by_groups(sizeof(T));
  warp.write<WordFor<T>>(to, pattern.lanes, [=](int lane) { return to_word(read_as<T>(first + spread[lane])); });
}

template <typename T>
void load_element(Warp& warp, const Access& access, Slot to, size_t element, bool is_alone) {
  const std::byte* first = access.area.data + access.origin + element * sizeof(T);
  const auto& pattern = static_cast<const AddressPattern&>(*access.spread);
  const int64_t stride = access.area.lane_stride;
  if (stride == 0) return gather<T>(warp, pattern, first, to, is_alone);
  warp.write<WordFor<T>>(to, access.lanes, [=, spread = pattern.distances.data()](int lane) {
    return to_word(read_as<T>(first + spread[lane] + lane * stride));
  });
}

template <typename T>
void store_staged(Context& context, const Access& access, size_t elements) {
  const size_t bytes = elements * sizeof(T);
  const std::byte* staged = context.staged.data();
  bool changes = !context.suspects_hang;
  for (const int lane : LanesOf(changes ? 0 : access.lanes))
    changes |= std::memcmp(access.at(lane), staged + lane * bytes, bytes) != 0;
  context.version += changes;

  if (access.is_contiguous && elements == 1) {
    std::memcpy(access.at(0), staged, kWarpSize * sizeof(T));
    return;
  }
  if (static_cast<const AddressPattern&>(*access.spread).is_in_runs && access.area.lane_stride == 0 && elements == 1) {
    for (int lane = 0; lane < kWarpSize; lane += AddressPattern::kGroup)
      std::memcpy(access.at(lane), staged + lane * sizeof(T), AddressPattern::kGroup * sizeof(T));
    return;
  }
  for (const int lane : LanesOf(access.lanes)) {
    for (size_t at = 0; at < bytes; at += sizeof(T))
      std::memcpy(access.at(lane) + at, staged + lane * bytes + at, sizeof(T));
  }
}

void require_whole(Decoder& d, const MemorySite& site, Type type, size_t elements) {
  if (type == Type::pred || size_t(site.bytes) != elements * bytes_of(type) || site.bytes > 32 ||
      !std::has_single_bit(elements)) {
    d.unsupported("unsupported.value_count"_id);
  }
}

// array[register]
Slot element_address(Decoder& d, Slot start, const ptx::Operand& array, const ptx::Operand& index) {
  if (!array.is(ptx::Operand::Kind::variable)) d.unsupported("unsupported.operand"_id);
  const Slot address = d.layout().temporary(8);
  const int64_t bytes = bytes_of(d.kernel().module->variables[array.index].type);
  compute<Loop::scalar>(
      d, address, [=](uint64_t first, int32_t i) { return first + i * bytes; }, start, d.source(index, Type::s32));
  return address;
}

}  // namespace

MemorySite site_at(Decoder& d, const ptx::Operand& address, Space space, Kind kind, int bytes) {
  if (!address.is(ptx::Operand::Kind::address)) d.unsupported("unsupported.no_address"_id);
  const ptx::Instruction& instruction = d.instruction();
  const ptx::Operand& base = address.items.front();
  MemorySite site{{d.index(), kind, bytes, bytes, ptx::is_strong(instruction),
                   instruction.has("release") || instruction.has("acq_rel")}};
  if (const auto use = ptx::memory_use_of(instruction); use && use->bytes > 0) {
    site.machine_bytes = d.kernel().lowering[d.index()].access_bytes;
    site.serves_several_turns = d.kernel().lowering[d.index()].serves_several_turns;
  }
  site.space = space;
  site.offset = address.value;
  const bool is_short = base.is(ptx::Operand::Kind::reg) && bytes_of(d.kernel().module->registers[base.index].type) < 8;
  site.address = d.source(base, is_short ? Type::u32 : Type::u64);
  if (address.items.size() == 2) site.address = element_address(d, site.address, base, address.items[1]);

  const bool is_variable = base.is(ptx::Operand::Kind::variable);
  if (is_variable && space == Space::generic) site.space = d.kernel().module->variables[base.index].space;
  if (site.space == Space::param) {
    const bool in_frame =
        is_variable ? d.layout().is_in_frame(base.index) : instruction.function != d.kernel().flow.kernel;
    site.space = in_frame ? Space::local : Space::generic;
    site.is_silent = true;
  }

  d.ignore({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "mmio", "cta", "cluster", "gpu", "sys"});
  d.ignore({"v2", "v4", "v8", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  d.ignore_starting("L1::");
  d.ignore_starting("L2::");
  return site;
}

int add_site(Decoder& d, const MemorySite& site) {
  const int number = int(d.program().sites.size());
  return d.program().sites.emplace_back(site).number = number;
}

void emit_load(Decoder& d, const MemorySite& description, Type type, const std::vector<Slot>& to) {
  require_whole(d, description, type, to.size());
  const int site = add_site(d, description);
  d.program().sites[site].elements = int(to.size());
  with_element(type, [&]<typename T>(T) {
    const auto load_into = [&](const auto slots) {
      d.emit_vectorised([=](Warp& warp) {
        const LaneMask served = for_each_part(warp, site, [&warp, &slots](const Access& access) {
          for (size_t i = 0; i < slots.size(); ++i) load_element<T>(warp, access, slots[i], i, slots.size() == 1);
        });
        for (const int lane : LanesOf(warp.active & ~served)) {
          for (const Slot slot : slots) warp.set(slot, lane, 0);
        }
      });
    };
    to.size() == 1 ? load_into(std::array{to.front()}) : load_into(to);
    for (size_t i = 0; i < to.size(); ++i) {
      Formula& formula = d.works_on(type_for<T>(), type_for<T>(), to[i], {});
      formula.site = site;
      formula.offset = int32_t(i * sizeof(T));
      d.means(Formula::load);
    }
  });
}

void emit_store(Decoder& d, const MemorySite& description, Type type, const std::vector<Slot>& from) {
  require_whole(d, description, type, from.size());
  with_element(type, [&, site = add_site(d, description)]<typename T>(T) {
    d.emit_vectorised([=](Warp& warp) {
      const size_t elements = from.size();
      const auto stage = [&](size_t element, size_t stride) {
        const Lanes<WordFor<T>> values = warp.lanes<WordFor<T>>(from[element]);
        std::byte* staged = warp.context->staged.data() + element * sizeof(T);
        for (int lane = 0; lane < kWarpSize; ++lane) write_as(staged + lane * stride * sizeof(T), T(values[lane]));
      };
      if (elements == 1) stage(0, 1);
      for (size_t i = 0; elements > 1 && i < elements; ++i) stage(i, elements);
      for_each_part(warp, site, [&](const Access& access) { store_staged<T>(*warp.context, access, elements); });
    });
  });
}

}  // namespace warploom::exec
