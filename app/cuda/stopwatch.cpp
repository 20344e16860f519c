#include "app/cuda/stopwatch.h"

#include <cmath>

namespace warploom::runtime {
namespace {

// In warp instructions that the model sees.
constexpr uint64_t kAllowance = 10'000'000;
constexpr uint64_t kLeastCharge = 20'000;

bool is_same(const Launch& a, const Launch& b) { return a.shape == b.shape && a.parameters == b.parameters; }

}  // namespace

bool Stopwatch::should_time(const Launch& launch) const {
  const auto first = std::ranges::find_if(timed_, [&](const Timed& it) { return is_same(it.launch, launch); });
  return spent_ < kAllowance && (first == timed_.end() || first->varies);
}

void Stopwatch::add(const Launch& launch, uint64_t instructions, const Trace& timed) {
  const double share = timed.timing ? double(timed.timing->timed_blocks) / double(launch.shape.grid.volume()) : 1;
  spent_ += std::max(uint64_t(share * double(instructions)), kLeastCharge);
  if (timed.cycles) timed_.push_back({launch, instructions, *timed.cycles});
}

std::optional<Stopwatch::Time> Stopwatch::recall(const Launch& launch, uint64_t instructions) {
  if (timed_.empty()) return std::nullopt;
  const auto ratio = [&](const Timed& it) { return double(instructions + 1) / double(it.instructions + 1); };
  const Timed& nearest = *std::ranges::min_element(timed_, {}, [&](const Timed& it) {
    return std::tuple(std::abs(std::log(ratio(it))), it.launch.shape != launch.shape, !is_same(it.launch, launch));
  });
  for (Timed& it : timed_) it.varies |= it.instructions != instructions && is_same(it.launch, launch);
  return Time{uint64_t(std::llround(double(nearest.cycles) * ratio(nearest))),
              nearest.instructions != instructions || !is_same(nearest.launch, launch)};
}

}  // namespace warploom::runtime
