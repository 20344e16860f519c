#include "sim/launch/spot_check.h"

#include <cmath>

namespace warploom::launch {
namespace {

constexpr uint64_t kLeastStride = 64;
constexpr uint64_t kMostInstructionsSampled = 20'000'000;
constexpr uint64_t kNeighbours = 2;  // blocks are picked side by side, since those are the likeliest to race

// The checks could not follow an order that passes through a block which they do not hear of.
bool blocks_stand_alone(const Preparation& preparation, const LaunchShape& shape) {
  return !preparation.survey.may_order_blocks && shape.cluster_size() == 1;
}

// If blocks do not stand alone, it is whole launches that are left out, once nothing remains of the allowance.
std::optional<uint64_t> allowance_for(const Options& options, const Preparation& preparation, bool stand_alone) {
  const bool is_spared = options.checked_instructions == 0 && options.check_round % kLeastStride != 0;
  return !preparation.program.allocates && (stand_alone || is_spared) ? options.checked_instructions : std::nullopt;
}

}  // namespace

SpotCheck::SpotCheck(const Options& options, const Preparation& preparation, const LaunchShape& shape)
    : typical([this](uint64_t block) { return is_at_an_end(block) || picks(block, 0); }),
      counted([this](uint64_t block) { return block < timed_blocks_ || typical(block); }),
      checked([this, round = options.check_round](uint64_t block) {
        return stand_alone_ ? (allowance_ != 0 && is_at_an_end(block)) || picks(block, round) : !allowance_;
      }),
      stand_alone_(blocks_stand_alone(preparation, shape)),
      allowance_(allowance_for(options, preparation, stand_alone_)),
      blocks_(shape.grid.volume()),
      stride_(allowance_ == 0 ? kLeastStride : 1) {}

void SpotCheck::plan(uint64_t instructions_in_first_block, uint64_t timed_blocks) {
  timed_blocks_ = timed_blocks;
  const double instructions = double(instructions_in_first_block) * double(blocks_);
  if (allowance_ && instructions > double(*allowance_))
    stride_ = std::max(kLeastStride, uint64_t(instructions / kMostInstructionsSampled));
}

// Even steps could fall on one column of a grid, so each stretch has its pick at a place of its own.
bool SpotCheck::picks(uint64_t block, uint64_t round) const {
  constexpr uint64_t kOddAndIrregular = 0x9e3779b97f4a7c15;
  const uint64_t group = block / kNeighbours;
  return (group + round + (group / stride_ * kOddAndIrregular >> 40)) % stride_ == 0;
}

Finding SpotCheck::note() const {
  return {.kind = FindingKind::limit,
          .severity = Severity::note,
          .message = {stand_alone_ ? "launch.spot_checked"_id : "launch.left_unchecked"_id,
                      {{"stride", stand_alone_ ? stride_ : kLeastStride}}}};
}

void scale_up(const ptx::Flow& flow, const std::vector<uint64_t>& counted, std::vector<Totals>& totals) {
  for (size_t number = 0; number < counted.size(); ++number) {
    const ptx::Segment& segment = flow.segments[number];
    const uint64_t all = totals[segment.first].executions;
    if (counted[number] == 0 || counted[number] == all) continue;
    for (Totals& it : std::span(totals).subspan(segment.first, segment.end - segment.first)) {
      for (uint64_t* figure : {&it.global_requests, &it.sectors, &it.ideal_sectors, &it.shared_requests, &it.wavefronts,
                               &it.ideal_wavefronts, &it.constant_requests, &it.constant_passes})
        *figure = std::llround(double(*figure) * double(all) / double(counted[number]));
    }
  }
}

}  // namespace warploom::launch
