#include "app/cuda/stopwatch.h"

#include <algorithm>
#include <cmath>

namespace warploom::runtime {
namespace {

using timing::Demand;

// In warp instructions that the model sees.
constexpr uint64_t kAllowance = 10'000'000;
constexpr uint64_t kLeastCharge = 20'000;
// How far two launches may differ: this much for each allowance that has been spent, up to the most.
constexpr double kTolerance = 0.02;
constexpr double kMostTolerance = 0.1;

bool has_same_blocks(const Launch& a, const Launch& b) {
  LaunchShape shape = a.shape;
  shape.grid = b.shape.grid;
  return shape == b.shape && a.carveout == b.carveout;
}

}  // namespace

std::vector<Finding> advice_in(const Trace& trace) {
  std::vector<Finding> advice;
  std::ranges::copy_if(trace.findings, std::back_inserter(advice), [](const Finding& it) {
    return it.kind >= FindingKind::wasted_sectors && it.kind <= FindingKind::no_branch;
  });
  return advice;
}

bool Stopwatch::expects_a_repeat(const Launch& launch) const {
  const auto is_same = [&](const Timed& it) {
    return it.launch.shape == launch.shape && it.launch.parameters == launch.parameters;
  };
  // The data decides the work of a launch that has had to be timed twice.
  return !last_was_new_ || std::ranges::count_if(timed_, is_same) == 1;
}

std::optional<Stopwatch::Time> Stopwatch::recall(const Launch& launch, const Demand& demand) {
  const uint64_t allowances = spent_ / kAllowance;
  double least = std::min(kTolerance * double(allowances), kMostTolerance);
  std::optional<Time> time;
  for (const Timed& it : timed_) {
    if (!has_same_blocks(it.launch, launch)) continue;
    if (it.demand.fingerprint == demand.fingerprint && it.demand.measures == demand.measures) {
      time = {it.cycles, demand.is_of_a_sample, it.advice};
      break;
    }
    const double distance = allowances > 0 && it.cycles ? demand.distance_to(it.demand) : least;
    if (distance >= least) continue;
    least = distance;
    const double scale = demand.measures[Demand::instructions] / it.demand.measures[Demand::instructions];
    time = {std::llround(double(*it.cycles) * scale), true, it.advice};
  }
  last_was_new_ = !time;
  return time;
}

void Stopwatch::add(const Launch& launch, Demand demand, const Trace& timed) {
  const double share = timed.timing ? double(timed.timing->timed_blocks) / double(launch.shape.grid.volume()) : 1;
  spent_ += std::max(uint64_t(share * demand.measures[Demand::instructions]), kLeastCharge);
  if (last_was_new_) timed_.push_back({launch, std::move(demand), timed.cycles, advice_in(timed)});
}

}  // namespace warploom::runtime
