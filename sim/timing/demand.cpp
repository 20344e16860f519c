#include "sim/timing/demand.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "sim/costs/coalescing.h"

namespace warploom::timing {
namespace {

uint64_t stirred(uint64_t hash, uint64_t value) {
  constexpr uint64_t kOddAndIrregular = 0x9e3779b97f4a7c15;
  hash = (hash ^ value) * kOddAndIrregular;
  return hash ^ hash >> 29;
}

uint64_t length_of(const Extent& extent) { return extent.empty() ? 0 : extent.end - extent.first; }

}  // namespace

double Demand::distance_to(const Demand& other) const {
  double moved = 0;
  for (size_t i = 0; i < executions.size(); ++i) moved += std::abs(double(executions[i]) - double(other.executions[i]));
  double distance = moved / std::max({measures[instructions], other.measures[instructions], 1.0});
  for (size_t i = 0; i < kMeasures; ++i)
    distance =
        std::max(distance, std::abs(measures[i] - other.measures[i]) / std::max({measures[i], other.measures[i], 1.0}));
  return distance;
}

uint64_t DemandMeter::note(uint64_t event) { return block_->hash = stirred(block_->hash, event); }

void DemandMeter::block_starts(uint64_t block, size_t seat, Attention attention) {
  attention.listen(Topic::segments);
  attention.listen(Topic::accesses);
  BlockState& state = block_.take(seat);
  state.hash = stirred(1, block);
  state.visits.assign(warps_per_block_, 0);
  state.reach.assign(sites_.size(), {});
  state.last_origin.assign(sites_.size(), 0);
}

void DemandMeter::block_ends() {
  const BlockState& block = *block_;
  hash_ += block.hash;
  measures_[Demand::longest_warp] = std::max(measures_[Demand::longest_warp], std::ranges::max(block.visits));
  measures_[Demand::longest_block] = std::max(measures_[Demand::longest_block],
                                              std::accumulate(block.visits.begin(), block.visits.end(), uint64_t{0}));
  for (size_t site = 0; site < sites_.size(); ++site) {
    measures_[Demand::block_reach] += length_of(block.reach[site]);
    sites_[site].reach.add(block.reach[site]);
  }
}

void DemandMeter::segment_starts(int warp, int segment, LaneMask lanes) {
  ++block_->visits[warp];
  note(uint64_t{lanes} << 32 | (segment * kWarpSize + warp));
}

void DemandMeter::sleeps(int /*warp*/, int /*instruction*/, uint32_t nanoseconds) {
  measures_[Demand::sleep] += nanoseconds;
  note(nanoseconds);
}

void DemandMeter::has_odd_operands(int /*warp*/, int /*instruction*/, LaneMask plain, LaneMask extreme) {
  ++measures_[Demand::odd_operands];
  note(uint64_t{extreme} << 32 | plain);
}

void DemandMeter::matches(int /*warp*/, int /*instruction*/, int different_values) {
  measures_[Demand::matched_values] += different_values;
  note(different_values);
}

void DemandMeter::accesses(const Access& access) {
  const int number = access.site->number;
  const bool is_global = access.area.space == ptx::Space::global;
  SiteState& site = sites_[number];
  if (std::exchange(site.serial, access.spread->serial) != access.spread->serial) {
    const Offsets& distances = access.spread->distances;
    site.pattern = access.lanes;
    for (const int64_t distance : distances) site.pattern = site.pattern * 1'000'003 + distance;
    site.lines = is_global ? costs::lines_touched(distances, access.lanes).count : 0;
    const bool is_atomic = access.site->kind == ptx::MemoryUse::Kind::atomic;
    site.collisions = is_atomic ? costs::most_lanes_on_one_address(distances, access.lanes) : 0;
  }
  measures_[Demand::lines] += site.lines;
  measures_[Demand::collisions] += site.collisions;

  if (size_t(access.area.region) >= regions_.size()) regions_.resize(access.area.region + 1);
  RegionState& region = regions_[access.area.region];
  const uint64_t weight = note(site.pattern + number) | 1;
  region.weights += weight;
  region.weighted_offsets += weight * access.origin;
  region.lowest = std::min(region.lowest, access.origin);
  if (!is_global) return;
  Extent& reach = block_->reach[number];
  const int64_t stride = access.origin - std::exchange(block_->last_origin[number], access.origin);
  if (!reach.empty()) measures_[Demand::strides] += std::bit_width(uint64_t(std::abs(stride) / costs::kSectorBytes));
  reach.add({uint64_t(access.first()), uint64_t(access.end())});
}

void DemandMeter::merge(const DemandMeter& other) {
  hash_ += other.hash_;
  for (size_t i = 0; i < Demand::kMeasures; ++i) {
    const bool is_longest = i == Demand::longest_warp || i == Demand::longest_block;
    measures_[i] = is_longest ? std::max(measures_[i], other.measures_[i]) : measures_[i] + other.measures_[i];
  }
  for (size_t site = 0; site < sites_.size(); ++site) sites_[site].reach.add(other.sites_[site].reach);
  regions_.resize(std::max(regions_.size(), other.regions_.size()));
  for (size_t i = 0; i < other.regions_.size(); ++i) {
    regions_[i].weights += other.regions_[i].weights;
    regions_[i].weighted_offsets += other.regions_[i].weighted_offsets;
    regions_[i].lowest = std::min(regions_[i].lowest, other.regions_[i].lowest);
  }
}

Demand DemandMeter::demand(const ptx::Flow& flow, const std::vector<Totals>& totals) const {
  Demand demand{hash_};
  for (const RegionState& it : regions_) {
    if (it.lowest != INT64_MAX)
      demand.fingerprint += stirred(it.weights, it.weighted_offsets - it.weights * (it.lowest & -costs::kLineBytes));
  }
  std::ranges::copy(measures_, demand.measures.begin());
  for (const SiteState& site : sites_) demand.measures[Demand::reach] += double(length_of(site.reach));
  uint64_t instructions = 0;
  uint64_t passes = 0;
  for (const ptx::Segment& it : flow.segments)
    instructions += demand.executions.emplace_back(totals[it.first].executions * (it.end - it.first));
  for (const Totals& it : totals) passes += it.sectors + it.wavefronts + it.constant_passes;
  demand.measures[Demand::instructions] = double(instructions);
  demand.measures[Demand::passes] = double(passes);
  return demand;
}

}  // namespace warploom::timing
