// Advice on a launch as a whole: its blocks, its grid and its registers.
#include <algorithm>

#include "sim/analysis/advice/adviser.h"
#include "sim/device/occupancy.h"

namespace warploom::analysis {
namespace {

// Rounding one block up only adds threads with nothing to do. The cure is to pack the same threads into fewer warps.
void advise_on_block_size(Adviser& adviser) {
  constexpr double kShareWorthPacking = 0.1;
  const uint64_t threads = adviser.trace.shape.block.volume();
  const uint64_t packed_warps = divide_up(threads * adviser.trace.shape.grid.volume(), kWarpSize);
  const double saved = 1 - double(packed_warps) / double(adviser.warps());
  if (packed_warps <= 2 || saved < kShareWorthPacking) return;
  adviser.warn(FindingKind::partial_warp, saved * adviser.warp_instructions() / kSchedulers,
               {"advice.partial_warp"_id, {{"threads", threads}, {"idle", round_up(threads, kWarpSize) - threads}}});
}

// A small launch takes a thousand cycles or two however it is spread, so these are the least amounts worth spreading.
constexpr double kCyclesWorthSpreading = 1000;
constexpr double kRequestsWorthSpreading = 16;  // for each warp
constexpr double kSectorsWorthSpreading = 2048;
constexpr double kTimesWorthAWarning = 16;

struct ArrayWork {
  Totals direct;        // as threads go through arrays, which other threads could do as well
  Totals chained;       // where an earlier load said, or in wait for another thread
  uint64_t stores = 0;  // by lanes
};

ArrayWork array_work_of(Adviser& adviser) {
  ArrayWork work;
  for (const int i : adviser.accesses_to(ptx::Space::global)) {
    const bool is_chained = ptx::is_strong(adviser.kernel.instruction(i)) || adviser.origin_of(i).is_loaded;
    (is_chained ? work.chained : work.direct) += adviser.trace.totals[i];
    if (adviser.use_of(i).kind == ptx::MemoryUse::Kind::store) work.stores += adviser.trace.totals[i].lanes;
  }
  return work;
}

// How many times over it is worth giving the work to more threads. One that has a single result is not divided.
double worth_of_more_threads(const Adviser& adviser, const ArrayWork& work) {
  const LaunchShape& shape = adviser.trace.shape;
  const auto warps = double(adviser.warps());
  const double by_arrays = std::min(double(work.direct.global_requests) / warps / kRequestsWorthSpreading,
                                    double(work.direct.ideal_sectors) / kSectorsWorthSpreading);
  if (adviser.kernel.reads_special_register("%nctaid.x"))
    return std::max(by_arrays, adviser.warp_instructions() / warps / kCyclesWorthSpreading);
  return work.stores == shape.grid.volume() * shape.block.volume() ? 0 : by_arrays;
}

// The same for giving the same threads more SMs. That helps warps that queue to issue, and not those that wait on
// one load after another.
double worth_of_smaller_blocks(const Adviser& adviser, const ArrayWork& work) {
  constexpr double kInstructionsThatHideALoad = 32;
  const LaunchShape& shape = adviser.trace.shape;
  const double instructions = adviser.warp_instructions();
  if (shape.warps_per_block() < 2 * kSchedulers ||
      instructions < kInstructionsThatHideALoad * double(work.chained.global_requests))
    return 0;
  return instructions / double(shape.grid.volume()) / kSchedulers / kCyclesWorthSpreading;
}

void advise_on_grid_size(Adviser& adviser) {
  const Kernel& kernel = adviser.kernel;
  const LaunchShape& shape = adviser.trace.shape;
  const auto blocks = double(shape.grid.volume());
  const double instructions = adviser.warp_instructions();
  if (2 * blocks > adviser.gpu.sms || instructions < kCyclesWorthSpreading) return;
  const ArrayWork work = array_work_of(adviser);
  const double by_more = worth_of_more_threads(adviser, work);
  const double by_smaller = worth_of_smaller_blocks(adviser, work);
  if (by_more < 1 && by_smaller < 1) return;

  const bool knows_its_block = kernel.reads_special_register("%ctaid.x") || kernel.reads_special_register("%ctaid.y");
  Finding& finding =
      adviser.warn(FindingKind::idle_sms, instructions / blocks / kSchedulers * (adviser.gpu.sms - blocks),
                   sentences({{"advice.idle_sms"_id, {{"blocks", shape.grid.volume()}, {"sms", adviser.gpu.sms}}},
                              by_more >= 1 ? "advice.more_blocks"_id : "advice.smaller_blocks"_id,
                              knows_its_block ? Message() : "advice.use_block_index"_id}));
  if (std::max(by_more, by_smaller) < kTimesWorthAWarning) finding.severity = Severity::note;
}

MessageId cure_for_spills(const Adviser& adviser) {
  constexpr int kRegistersAllottedTogether = 8;
  const int more = adviser.kernel.code.registers + kRegistersAllottedTogether;
  if (more > kMostRegisters + 1) return "advice.spills_at_most"_id;
  if (occupancy_of(adviser.gpu, {int(adviser.trace.shape.block.volume()), more}).blocks_per_sm == 0)
    return "advice.spills_in_large_block"_id;
  return adviser.kernel.entry().max_threads ? "advice.spills_by_bounds"_id : "advice.spills"_id;
}

}  // namespace

void advise_on_launch(Adviser& adviser) {
  const sass::Code& code = adviser.kernel.code;
  advise_on_block_size(adviser);
  advise_on_grid_size(adviser);
  if (adviser.kernel.lowering.spills) {
    adviser.warn(FindingKind::spills, double(adviser.warps()) * code.local_bytes / 2,
                 {cure_for_spills(adviser), {{"registers", code.registers}}});
  }
  if (code.architecture > 0 && code.architecture < sass::kOldestArchitecture) {
    adviser.warn(FindingKind::limit, 0, {"advice.old_machine_code"_id, {{"architecture", code.architecture}}})
        .severity = Severity::note;
  }
}

}  // namespace warploom::analysis
