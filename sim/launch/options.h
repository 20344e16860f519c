// How to simulate a launch. None of these changes what the kernel computes, unless it reads a clock.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "sim/core/progress.h"
#include "sim/device/journal.h"

namespace warploom {
class Observer;
}
namespace warploom::timing {
struct Demand;
}

namespace warploom::launch {

enum class Timing : uint8_t { off, automatic, full };

// What `--checks auto` checks in full, in one launch or over a program.
inline constexpr uint64_t kUsualCheckedInstructions = 100'000'000;

struct Options {
  Timing timing = Timing::automatic;
  bool cold_caches = false;  // otherwise they are as just after an upload
  bool checks = true;        // for races and unwritten shared memory; bounds are always checked
  // A launch of more warp instructions than this is counted and checked in only some of its blocks.
  std::optional<uint64_t> checked_instructions;
  uint64_t check_round = 0;  // launches that differ in this are checked in different blocks
  bool advises = true;
  int host_threads = 1;
  uint32_t runs_before_compiling = 200;       // of a segment, over all launches. The most means never
  uint64_t instruction_budget = 500'000'000;  // warp instructions for each block
  std::set<uint64_t> detailed_blocks;
  uint64_t event_budget = 400'000;  // for all of them together
  uint64_t focus = 0;               // this one gets half
  // Puts the caller's buffers back as they were. Blocks are spread over host threads only if it is
  // given, since a launch whose blocks turn out to interfere must be run again in order.
  std::function<void()> restore_inputs;
  Journal* journal = nullptr;  // serves instead of restore_inputs, for a caller that has no copy of them
  Progress* progress = nullptr;
  double start_microseconds = 0;     // what the GPU's clocks have counted before the launch
  timing::Demand* demand = nullptr;  // receives what the launch asked of the GPU, even if it is not timed

  // For a caller that wants only the cycles. The blocks that the model does not see are taken to be like the rest.
  bool runs_only_the_sample = false;

  // For a debugger, which asks for one host thread, no checks and no timing. An observer may throw to end the launch.
  std::vector<Observer*> onlookers;
  uint64_t first_turn = 0;  // of the block to start from; the device is as those before it left it

  std::map<uint64_t, uint64_t> event_rooms() const;  // by block
};

}  // namespace warploom::launch
