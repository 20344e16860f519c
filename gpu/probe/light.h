// Light probes: where each warp ran, and its clock on entry and exit. The entry clock waits in a
// register, so that the only cost is one store by one lane, after the exit clock has been read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/device/inputs.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::gpu {

// The kernel gains a last parameter, the log's address: unlike a variable, it is at hand with no fetch.
std::string with_light_probes(const Kernel& kernel, const LaunchShape& shape);

uint64_t light_log_bytes(const LaunchShape& shape);

// The inputs of the probed kernel, with the log as a last buffer.
Inputs with_light_log(Inputs inputs);

struct WarpTimes {
  std::vector<WarpRun> runs;
  uint64_t cycles = 0;  // of the SM that took longest
};

WarpTimes read_light_log(std::string_view log);
// Of launches that took `places` in turn for their buffers, at least one each. Returns which launch to show.
size_t median_of_slower_place(std::span<const WarpTimes> launches, size_t places);

}  // namespace warploom::gpu
