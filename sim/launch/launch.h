// Runs one kernel launch on the simulated device.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "sim/core/progress.h"
#include "sim/device/journal.h"
#include "sim/device/profile.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::exec {

enum class Timing : uint8_t { off, automatic, full };

struct Options {
  Timing timing = Timing::automatic;
  bool cold_caches = false;  // otherwise they are as just after an upload
  bool checks = true;        // for races and unwritten shared memory; bounds are always checked
  int host_threads = 1;
  uint64_t instruction_budget = 500'000'000;  // warp instructions for each block
  std::set<uint64_t> detailed_blocks;
  uint64_t event_budget = 400'000;  // for all of them together
  uint64_t focus = 0;               // this one gets half
  // Puts the caller's buffers back as they were. Blocks are spread over host threads only if it is
  // given, since a launch whose blocks turn out to interfere must be run again in order.
  std::function<void()> restore_inputs;
  Journal* journal = nullptr;  // serves instead of restore_inputs, for a caller that has no copy of them
  Progress* progress = nullptr;

  uint64_t events_for(uint64_t block) const { return event_budget / 2 / (block == focus ? 1 : detailed_blocks.size()); }
};

// The results are those of blocks run in index order, whatever the options say. A kernel's own
// mistakes are findings. Throws InputError if the GPU would refuse the launch or the kernel uses
// something unsupported, and Cancelled if asked to stop.
Trace simulate(const Kernel& kernel, const Launch& launch, Device& device, const Profile& gpu, const Options& options);

}  // namespace warploom::exec
