#include "sim/timing/verdict.h"

#include <fmt/format.h>

#include <numeric>

namespace warploom::timing {
namespace {

// A unit that is busy for less of the time than this is not what the kernel waits for.
constexpr double kBusy = 0.55;

Message bound_by_latency(const Kernel& kernel, const TimingDetail& timing, double busiest) {
  std::map<std::pair<ptx::SourceLine, Stall>, uint64_t> waits;
  uint64_t all = 0;
  kernel.flow.for_each_instruction([&](int i) {
    for (int stall = 0; stall < kStallCount; ++stall) {
      all += timing.stalls[i][stall];
      if (Stall(stall) != Stall::issuing && (timing.stalls[i][stall] > 0 || waits.empty()))
        waits[{kernel.instruction(i).source, Stall(stall)}] += timing.stalls[i][stall];
    }
  });
  const auto& [what, cycles] = *std::ranges::max_element(waits, {}, [](const auto& it) { return it.second; });
  return {"bound.by_latency"_id,
          {{"busy", std::max(100 * busiest, 1.0)},
           {"percent", 100.0 * double(cycles) / double(all)},
           {"stall", words_for(what.second)},
           {"line", what.first.line}}};
}

}  // namespace

Message what_bounds(const Kernel& kernel, const Sm& slowest, const MemorySystem& memory, const TimingDetail& timing) {
  struct Load {
    double busy;
    MessageId unit;
  };
  const LoadStoreUnit& unit = slowest.load_store_unit();
  // The FMA pipe is named for what it does most.
  const std::array uses{slowest.pipe_busy(Pipe::multiply), slowest.pipe_busy(Pipe::fp32),
                        slowest.pipe_busy(Pipe::fp16)};
  const auto fma_busy = [&](Pipe use) {
    return slowest.pipe_busy(use) < std::ranges::max(uses) ? 0 : std::accumulate(uses.begin(), uses.end(), 0.0);
  };
  // Of two that are as busy, the first is named.
  const std::vector<Load> loads{
      {slowest.pipe_busy(Pipe::tensor), "bound.tensor"_id},
      {slowest.waits().products().busy(), "bound.tensor"_id},
      {slowest.waits().engine().busy(), "bound.tma"_id},
      {slowest.waits().engine().link_busy(), "bound.cluster_link"_id},
      {slowest.pipe_busy(Pipe::index), "bound.index"_id},
      {slowest.pipe_busy(Pipe::special), "bound.special"_id},
      {unit.port_busy(), "bound.port"_id},
      {slowest.pipe_busy(Pipe::integer), "bound.integer"_id},
      {fma_busy(Pipe::multiply), "bound.multiply"_id},
      {unit.busy(), "bound.l1"_id},
      {slowest.address_unit_busy(), slowest.mostly_loads_constants() ? "bound.constants"_id : "bound.addresses"_id},
      {slowest.pipe_busy(Pipe::fp64), "bound.fp64"_id},
      {fma_busy(Pipe::fp32), "bound.fp32"_id},
      {fma_busy(Pipe::fp16), "bound.fp16"_id},
      {slowest.issue_busy(), "bound.issue"_id},
      {memory.atomics_busy(), "bound.atomics"_id},
      {memory.l2_busy(), "bound.l2"_id},
      {memory.dram_busy(), "bound.dram"_id},
  };
  const Load busiest = std::ranges::max(loads, {}, &Load::busy);
  const double share = std::min(busiest.busy / double(slowest.cycles()), 1.0);
  if (share < kBusy) return bound_by_latency(kernel, timing, share);
  return {"bound.by_unit"_id, {{"unit", busiest.unit}, {"percent", 100 * share}}};
}

}  // namespace warploom::timing
