#include "app/run/placement.h"

#include <algorithm>

#include "sim/launch/launch.h"

namespace warploom::app {
namespace {

constexpr uint64_t kMostTinyBlocks = 16;
constexpr uint64_t kMostTinyBytes = 32 << 10;
constexpr uint64_t kMostTinyInstructions = 50'000;

bool is_tiny(const Inputs& inputs, const Trace& trace) {
  uint64_t bytes = 0;
  for (const Buffer& buffer : inputs.buffers) bytes += buffer.bytes();
  return inputs.shape.grid.volume() <= kMostTinyBlocks && bytes <= kMostTinyBytes &&
         trace.warp_instructions() <= kMostTinyInstructions;
}

}  // namespace

void allow_for_placement(const Code& code, const Inputs& inputs, const Profile& gpu, const launch::Options& options,
                         Trace& trace) {
  if (!trace.as_probed || gpu.l2_far_latency == 0 || !is_tiny(inputs, trace)) return;
  for (const double detour : {0.0, gpu.l2_far_latency}) {
    Profile one_sided = gpu;
    one_sided.l2_latency += detour;
    one_sided.l2_far_latency = 0;
    PlacedInputs placed(inputs, code.threads->module.get());
    const Trace other = launch::simulate(
        *code.threads, placed.launch, placed.device, one_sided,
        {.cold_caches = options.cold_caches, .checks = false, .restore_inputs = [&] { placed.refill(); }});
    const uint64_t cycles = other.probed_cycles().value_or(trace.as_probed->cycles);
    trace.as_probed->fewest = std::min(trace.as_probed->fewest, cycles);
    trace.as_probed->most = std::max(trace.as_probed->most, cycles);
  }
}

}  // namespace warploom::app
