#include "sim/exec/instructions/odd_operands.h"

#include <bit>
#include <cmath>
#include <limits>

#include "sim/exec/context.h"

namespace warploom::exec {
namespace {

// The correction that makes the result exact needs room for a second number's digits below the first's.
template <typename T>
bool is_ordinary(T dividend, T divisor, bool is_root) {
  using Limits = std::numeric_limits<T>;
  constexpr T kLeast = Limits::min() / Limits::epsilon();
  const auto is_within = [](T x, T least) { return x >= least && x <= Limits::max() / 4; };
  if (is_root) return dividend >= kLeast && dividend <= Limits::max();
  return is_within(std::abs(dividend), kLeast) && is_within(std::abs(divisor), Limits::min()) &&
         is_within(std::abs(dividend / divisor), 2 * Limits::min());
}

template <typename T, typename Word>
void watch(Decoder& d) {
  const Slot one = d.layout().constant(std::bit_cast<Word>(T{1}), sizeof(T));
  const Slot first = d.source(1, d.type());
  const bool is_root = d.instruction().is(Opcode::sqrt);
  const bool is_division = d.instruction().is(Opcode::div);
  const Slot above = is_root || is_division ? first : one;
  const Slot below = is_division ? d.source(2, d.type()) : is_root ? one : first;
  d.emit([=, instruction = d.index()](Warp& warp) {
    if (warp.block->audience.of_topic[size_t(Topic::segments)] == 0) return;
    LaneMask plain = 0;
    LaneMask extreme = 0;
    for (const int lane : LanesOf(warp.active)) {
      const auto a = std::bit_cast<T>(warp.lanes<Word>(above)[lane]);
      const auto b = std::bit_cast<T>(warp.lanes<Word>(below)[lane]);
      if (is_ordinary(a, b, is_root)) continue;
      const bool is_number = std::isfinite(a) && std::isfinite(b) && a != 0 && b != 0 && !(is_root && a < 0);
      (is_number ? extreme : plain) |= lane_bit(lane);
    }
    if ((plain | extreme) != 0)
      tell(warp, Topic::segments, &Observer::has_odd_operands, warp.number, instruction, plain, extreme);
  });
}

}  // namespace

void watch_for_odd_operands(Decoder& decoder) {
  if (decoder.instruction().has("approx") || decoder.instruction().has("full")) return;
  if (decoder.type() == ptx::Type::f32) watch<float, uint32_t>(decoder);
  if (decoder.type() == ptx::Type::f64) watch<double, uint64_t>(decoder);
}

}  // namespace warploom::exec
