#include "sim/timing/verdict.h"

#include <fmt/format.h>

#include <numeric>

namespace warploom::timing {
namespace {

// A unit that is busy for less of the time than this is not what the kernel waits for.
constexpr double kBusy = 0.55;

std::string longest_wait(const Kernel& kernel, const TimingDetail& timing) {
  std::map<std::pair<ptx::SourceLine, Stall>, uint64_t> waits;
  uint64_t all = 0;
  kernel.flow.for_each_instruction([&](int i) {
    for (int stall = 0; stall < kStallCount; ++stall) {
      all += timing.stalls[i][stall];
      if (Stall(stall) != Stall::issuing)
        waits[{kernel.instruction(i).source, Stall(stall)}] += timing.stalls[i][stall];
    }
  });
  const auto& [what, cycles] = *std::ranges::max_element(waits, {}, [](const auto& it) { return it.second; });
  return fmt::format("{:.0f}% of their time {} on line {}", 100.0 * double(cycles) / double(all), name_of(what.second),
                     what.first.line);
}

}  // namespace

std::string what_bounds(const Kernel& kernel, const Sm& slowest, const MemorySystem& memory,
                        const TimingDetail& timing) {
  const LoadStoreUnit& unit = slowest.load_store_unit();
  std::vector<std::pair<double, std::string>> loads{
      {memory.dram_busy(), "DRAM bandwidth"},
      {memory.l2_busy(), "L2 bandwidth"},
      {memory.atomics_busy(), "atomics on the same few addresses"},
      {unit.port_busy(), "the link between an SM and L2"},
      {unit.busy(), "the data path of L1 and shared memory"},
      {unit.constants_busy(), "the constant cache"},
      {slowest.issue_busy(), "instruction issue"},
  };
  for (int pipe = int(Pipe::integer); pipe <= int(Pipe::tensor); ++pipe) {
    loads.emplace_back(slowest.pipe_busy(Pipe(pipe)), fmt::format("the {} pipe", name_of(Pipe(pipe))));
  }
  const auto& [busy, name] = *std::ranges::max_element(loads);
  const double share = std::min(busy / double(slowest.cycles()), 1.0);
  if (share >= kBusy) return fmt::format("Bound by {}, in use {:.0f}% of the time.", name, 100 * share);
  return fmt::format("Bound by latency: no unit is busy more than {:.0f}% of the time, and warps spend {}.",
                     std::max(100 * share, 1.0), longest_wait(kernel, timing));
}

}  // namespace warploom::timing
