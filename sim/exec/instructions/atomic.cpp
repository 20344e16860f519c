// Atomics and fences. Lanes that share an address take their turns from the lowest up.
#include "sim/core/bytes.h"
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;

enum class Operation : uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exchange, compare_and_swap };

uint64_t combine_floats(Operation operation, Type type, uint64_t a, uint64_t b, Space space) {
  if (type == Type::f64) {
    const auto x = from_word<double>(a);
    const auto y = from_word<double>(b);
    if (space == Space::shared) return to_word(with_payload(x + y, y, x));
    return std::isnan(y) ? b : std::isnan(x) ? a : to_word(x + y);
  }
  if (type == Type::f32) {
    // The adder in the L2 cache has no subnormal numbers. Shared memory uses the SM's own.
    const auto x = from_word<float>(a);
    const auto y = from_word<float>(b);
    return to_word(canonical(space == Space::shared ? x + y : flushed(flushed(x) + flushed(y))));
  }
  const FloatFormat format = format_of(type);
  uint64_t result = 0;
  for (int shift = 0; shift < 16 * values_in(type); shift += 16) {
    const double x = format.decode(uint16_t(a >> shift));
    const double y = format.decode(uint16_t(b >> shift));
    const double value =
        operation == Operation::add ? sum_for_narrowing(x, y) : extreme_of(x, y, operation == Operation::max, false);
    result |= format.encode(value) << shift;
  }
  return result;
}

uint64_t combine(Operation operation, Type type, uint64_t old, uint64_t b, uint64_t c) {
  const int bits = 8 * bytes_of(type);
  const bool is_less = is_signed(type) ? sign_extend(b, bits) < sign_extend(old, bits) : b < old;
  switch (operation) {
    case Operation::add: return old + b;
    case Operation::min: return is_less ? b : old;
    case Operation::max: return is_less ? old : b;
    case Operation::inc: return old >= b ? 0 : old + 1;
    case Operation::dec: return old == 0 || old > b ? b : old - 1;
    case Operation::bit_and: return old & b;
    case Operation::bit_or: return old | b;
    case Operation::bit_xor: return old ^ b;
    case Operation::exchange: return b;
    default: return old == low_bits(b, bits) ? c : old;
  }
}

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

// `red` is an atomic that gives no result. A vector atomic is one atomic for each element.
void atomic(Decoder& d) {
  const auto operation =
      Operation(d.require_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"}));
  d.ignore({"noftz"});
  const Type type = d.type();
  if (type == Type::b128) {
    if (operation < Operation::exchange) d.unsupported("unsupported.type"_id);
    exchange_wide(d, operation == Operation::compare_and_swap);
    return;
  }
  const size_t at = d.instruction().is(Opcode::atom) ? 1 : 0;
  MemorySite site = site_at(d, d.operand(at), d.instruction().space(), ptx::MemoryUse::Kind::atomic, bytes_of(type));
  const std::vector<Slot> values = d.sources(at + 1, type);
  const Slot replacement = operation == Operation::compare_and_swap ? d.source(at + 2, type) : values.front();
  if (at == 1 && d.items(0).size() != values.size()) d.unsupported("unsupported.value_count"_id);

  for (size_t i = 0; i < values.size(); ++i) {
    const Slot old = at == 1 ? d.result(d.items(0)[i], type) : d.layout().temporary(lane_bytes_of(type));
    emit_atomic(d, site, old, [=, value = values[i]](const Warp& warp, int lane, uint64_t bits, Space space) {
      return is_integer(type) ? combine(operation, type, bits, warp.get(value, lane), warp.get(replacement, lane))
                              : combine_floats(operation, type, bits, warp.get(value, lane), space);
    });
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
