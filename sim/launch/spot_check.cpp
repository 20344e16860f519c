#include "sim/launch/spot_check.h"

#include <cmath>

namespace warploom::launch {
namespace {

constexpr uint64_t kLeastStride = 64;
constexpr uint64_t kMostInstructionsSampled = 20'000'000;
constexpr uint64_t kNeighbours = 2;  // blocks are picked side by side, since those are the likeliest to race

// The checks could not follow an order that passes through a block which they do not hear of.
bool blocks_stand_alone(const Preparation& preparation, const LaunchShape& shape) {
  return !preparation.survey.may_order_blocks && !preparation.program.allocates && shape.cluster_size() == 1;
}

}  // namespace

SpotCheck::SpotCheck(const Options& options, const Preparation& preparation, const LaunchShape& shape)
    : typical([this](uint64_t block) { return is_at_an_end(block) || picks(block, 0); }),
      counted([this](uint64_t block) { return block < timed_blocks_ || typical(block); }),
      checked([this, round = options.check_round](uint64_t block) {
        return (allowance_ != 0 && is_at_an_end(block)) || picks(block, round);
      }),
      allowance_(blocks_stand_alone(preparation, shape) ? options.checked_instructions : std::nullopt),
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
          .message = {"launch.spot_checked"_id, {{"stride", stride_}}}};
}

void scale_up(const ptx::Flow& flow, const std::vector<uint64_t>& counted, std::vector<Totals>& totals) {
  flow.for_each_instruction([&](int i) {
    const uint64_t seen = counted[flow.segment_of[i]];
    if (seen == 0) return;
    Totals& it = totals[i];
    for (uint64_t* figure : {&it.global_requests, &it.sectors, &it.ideal_sectors, &it.shared_requests, &it.wavefronts,
                             &it.ideal_wavefronts, &it.constant_requests, &it.constant_passes})
      *figure = std::llround(double(*figure) * double(it.executions) / double(seen));
  });
}

}  // namespace warploom::launch
