#include "sim/timing/constant_caches.h"

namespace warploom::timing {

double ConstantCaches::from_l2() const {
  return std::max(gpu_.constant_miss_latency - gpu_.constant_line_latency - gpu_.constant_latency, 0.0);
}

Cycle ConstantCaches::load(Cycle now, const Step& step, int passes, std::span<const Line> lines) {
  constexpr uint64_t kLinesBehind = 4;
  const Line table{step.table_line, 1};
  if (step.table_line != 0) lines = {&table, 1};
  if (step.kind == sass::Kind::load_constant) busy_ += passes * gpu_.constant_pass_cycles;
  double ready = address_unit_.serve(double(now), passes * gpu_.constant_pass_cycles);
  for (const Line line : lines) {
    const auto [loaded, is_new] = loaded_.try_emplace(line.number);
    if (is_new) {
      const double behind = behind_.try_emplace(line.number / kLinesBehind, ready + from_l2()).first->second;
      loaded->second = memory_.read_constants(std::max(ready, behind)) + gpu_.constant_latency;
    }
    ready = std::max(ready, loaded->second);
  }
  return std::max(Cycle(ready + gpu_.constant_latency), now + Cycle{passes} * step.latency);
}

Cycle ConstantCaches::operand(Cycle now, int scheduler, const Step& step) {
  Cycle& ready = operands_[step.constant_line * kSchedulers + scheduler];
  if (ready < 0) ready = Cycle(memory_.read_constants(double(now) + (step.is_own_constant ? from_l2() : 0)));
  return ready;
}

}  // namespace warploom::timing
