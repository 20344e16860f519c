// Atomics and fences. Lanes that share an address take their turns from the lowest up.
#include "sim/core/bytes.h"
#include "sim/exec/context.h"
#include "sim/exec/instructions/combining.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;

// Sixteen bytes can only be exchanged, always or if they are as expected. They come in two registers.
void exchange_wide(Decoder& d, bool compares) {
  const MemorySite site = site_at(d, d.operand(1), d.instruction().space(), ptx::MemoryUse::Kind::atomic, 16);
  const std::vector<Slot> expected = d.sources(2, Type::b64);
  const std::vector<Slot> replacement = d.sources(compares ? 3 : 2, Type::b64);
  const std::vector<Slot> old =
      d.operand(0).is(ptx::Operand::Kind::sink) ? std::vector(2, d.result(0, Type::b64)) : d.results(0, Type::b64);
  if (expected.size() != 2 || replacement.size() != 2 || old.size() != 2) d.unsupported("unsupported.value_count"_id);
  d.emit([=, site = add_site(d, site)](Warp& warp) {
    using Wide = std::array<uint64_t, 2>;
    Lanes<Wide> before{};
    for_each_part(warp, site, [&](const Access& access) {
      for (const int lane : LanesOf(access.lanes)) {
        const auto value = [&](const std::vector<Slot>& halves) {
          return Wide{warp.get(halves[0], lane), warp.get(halves[1], lane)};
        };
        before[lane] = read_as<Wide>(access.at(lane));
        if (compares && before[lane] != value(expected)) continue;
        write_as(access.at(lane), value(replacement));
        warp.context->version += before[lane] != value(replacement);
      }
    });
    for (const int lane : LanesOf(warp.active)) {
      for (const int half : {0, 1}) warp.set(old[half], lane, before[lane][half]);
    }
  });
}

struct Atomic {
  Combination operation;
  Type type;
  Slot value;
  Slot replacement;
  Slot old;
};

// Returns how many lanes changed something.
int update_now(const Warp& warp, const Atomic& it, const Access& access) {
  const int bytes = access.site->bytes;
  int changes = 0;
  for (const int lane : LanesOf(access.lanes)) {
    const uint64_t before = bytes == 4 ? read_as<uint32_t>(access.at(lane)) : read_bits(access.at(lane), bytes);
    const uint64_t after = low_bits(combined(it.operation, it.type, access.area.space, before, warp.get(it.value, lane),
                                             warp.get(it.replacement, lane)),
                                    8 * bytes);
    bytes == 4 ? write_as(access.at(lane), uint32_t(after)) : void(std::memcpy(access.at(lane), &after, bytes));
    changes += int(after != before);
    warp.set(it.old, lane, before);
  }
  return changes;
}

void update(const Warp& warp, const Atomic& it, const Contribution& contribution, const Access& access) {
  Context& context = *warp.context;
  const bool contributes = access.site->only_contributes && access.area.space == Space::global;
  // Whether it changes anything matters only to a thread that may be waiting.
  if (contributes && context.suspects_hang) context.observe_order();
  if (!contributes || context.has_observed_order) return void(context.version += update_now(warp, it, access));
  ++context.version;
  if (*warp.followers != 0) {  // they are shown its result
    context.postponed.catch_up();
    return void(update_now(warp, it, access));
  }
  for (const int lane : LanesOf(access.lanes))
    context.postponed.add(contribution, access.at(lane), warp.get(it.value, lane));
}

template <typename T, typename Combine>
Contribution contribution_by(Combine combine, bool can_merge) {
  return {[=](std::byte* at, uint64_t value) { write_as(at, T(combine(read_as<T>(at), T(value)))); }, sizeof(T),
          can_merge};
}

// Counting and summing are most of all atomics.
Contribution contribution_of(const Atomic& it) {
  const bool can_merge = is_integer(it.type) && it.operation != Combination::inc && it.operation != Combination::dec;
  const auto in_general = [=](uint64_t old, uint64_t value) {
    return combined(it.operation, it.type, Space::global, old, value);
  };
  if (bytes_of(it.type) == 8) return contribution_by<uint64_t>(in_general, can_merge);
  if (bytes_of(it.type) == 2) return contribution_by<uint16_t>(in_general, can_merge);
  if (it.operation != Combination::add) return contribution_by<uint32_t>(in_general, can_merge);
  if (is_integer(it.type)) return contribution_by<uint32_t>(std::plus(), can_merge);
  const auto add_floats = [](uint32_t a, uint32_t b) {
    return to_word(sum_in_l2(from_word<float>(a), from_word<float>(b)));
  };
  return it.type == Type::f32 ? contribution_by<uint32_t>(add_floats, false)
                              : contribution_by<uint32_t>(in_general, false);
}

void emit_atomic(Decoder& d, const MemorySite& description, const Atomic& it) {
  const Contribution contribution = contribution_of(it);
  d.emit([=, site = add_site(d, description)](Warp& warp) {
    const LaneMask served =
        for_each_part(warp, site, [&](const Access& access) { update(warp, it, contribution, access); });
    for (const int lane : LanesOf(warp.active & ~served)) warp.set(it.old, lane, 0);
  });
}

bool only_contributes(Decoder& d, Combination operation) {
  const ptx::Instruction& it = d.instruction();
  bool is_heard = false;
  it.for_each_written([&](int reg) { is_heard |= d.layout().is_ever_read(reg); });
  return !is_heard && operation != Combination::compare_and_swap && !it.has("cta") && !it.has("cluster") &&
         !it.has("acquire") && !it.has("release") && !it.has("acq_rel");
}

// `red` is an atomic that gives no result. A vector atomic is one atomic for each element.
void atomic(Decoder& d) {
  if (d.take("async")) return decode_asynchronous_store(d);
  const Combination operation = take_combination(d);
  const Type type = d.type();
  if (type == Type::b128) {
    if (operation < Combination::exchange) d.unsupported("unsupported.type"_id);
    exchange_wide(d, operation == Combination::compare_and_swap);
    return;
  }
  const size_t at = d.instruction().is(Opcode::atom) ? 1 : 0;
  MemorySite site = site_at(d, d.operand(at), d.instruction().space(), ptx::MemoryUse::Kind::atomic, bytes_of(type));
  site.only_contributes = only_contributes(d, operation);
  const std::vector<Slot> values = d.sources(at + 1, type);
  const Slot replacement = operation == Combination::compare_and_swap ? d.source(at + 2, type) : values.front();
  if (at == 1 && d.items(0).size() != values.size()) d.unsupported("unsupported.value_count"_id);

  for (size_t i = 0; i < values.size(); ++i) {
    const Slot old = at == 1 ? d.result(d.items(0)[i], type) : d.layout().temporary(lane_bytes_of(type));
    emit_atomic(d, site, {operation, type, values[i], replacement, old});
    site.offset += site.bytes;
    site.machine_bytes = 0;
  }
}

// Memory here is always coherent, so a fence matters only to observers.
void fence(Decoder& d) {
  d.ignore_starting("");
  d.emit([instruction = d.index()](Warp& warp) {
    tell(warp, Topic::synchronisation, &Observer::fences, warp.number, warp.active, instruction);
  });
}

}  // namespace

const Family& atomic_family() {
  static const Family family{
      {Opcode::atom, atomic}, {Opcode::red, atomic}, {Opcode::membar, fence}, {Opcode::fence, fence}};
  return family;
}

}  // namespace warploom::exec
