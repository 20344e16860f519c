// What a kernel does with the GPU's clocks, and how those tick.
#pragma once

#include "sim/device/profile.h"
#include "sim/kernel/kernel.h"

namespace warploom::timing {

struct ClockUse {
  explicit ClockUse(const Kernel& kernel);

  bool reads = false;  // the time, its SM's number or its warp's slot
  // A reading can reach the kernel's results, or steer it. One that only paces a wait for another thread cannot.
  bool matters = false;
};

bool reads_time(const ptx::Instruction& instruction);
bool is_sleep(const sass::Instruction& instruction);
bool reads_time(const sass::Instruction& instruction);

// What %globaltimer reads at a cycle.
uint64_t nanoseconds_at(const Profile& gpu, uint64_t cycle);
// When a warp goes on that calls __nanosleep at a cycle of the launch.
int64_t end_of_sleep(const Profile& gpu, int64_t cycle, uint32_t nanoseconds);

}  // namespace warploom::timing
