#include "sim/timing/sample.h"

#include <algorithm>

#include "sim/core/geometry.h"

namespace warploom::timing {
namespace {

constexpr uint64_t kAffordableInstructions = 3'000'000;
constexpr uint64_t kFewestWaves = 4;  // one to fill the GPU, two to measure its pace, and one to drain it
constexpr uint64_t kFewestSms = 2;

}  // namespace

Sample whole_launch(uint64_t blocks, int sms) { return {int(std::min<uint64_t>(sms, blocks)), blocks}; }

Sample choose_sample(uint64_t blocks, int sms, int blocks_per_sm, uint64_t instructions_per_block) {
  const uint64_t affordable = kAffordableInstructions / std::max<uint64_t>(instructions_per_block, 1);
  if (blocks <= std::max(affordable, kFewestSms)) return whole_launch(blocks, sms);

  const uint64_t wave = uint64_t(sms) * blocks_per_sm;
  const uint64_t waves = blocks / wave;
  const uint64_t left_out = waves - std::min(waves, std::max(kFewestWaves, affordable / wave));
  const uint64_t kept = blocks - left_out * wave;
  const uint64_t on_each_sm = divide_up(kept, sms);
  const uint64_t used_sms = std::min<uint64_t>(sms, kept);
  const uint64_t timed_sms = std::min(std::max(affordable / on_each_sm, kFewestSms), used_sms);
  return {int(timed_sms), divide_up(kept * timed_sms, used_sms), left_out};
}

}  // namespace warploom::timing
