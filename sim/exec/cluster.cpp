#include "sim/exec/cluster.h"

#include <xxhash.h>

#include "sim/exec/phases.h"
#include "sim/exec/spinning.h"
#include "sim/exec/waiting.h"

namespace warploom::exec {
namespace {

// A loop round a wait may be counting its tries, or watching the clock. After so many it is taken to be for ever.
constexpr uint32_t kMostTimeOuts = 1 << 16;
constexpr uint32_t kTimeOutsToCompare = 16;

Context& context_of(const Cluster& cluster) { return *cluster.blocks.front().warps.front().context; }

// Returns the outcome of the block that has most hope.
Outcome run_each_block(Cluster& cluster) {
  Outcome best = Outcome::finished;
  for (Block& block : cluster.blocks) {
    if (block.is_finished) continue;
    context_of(cluster).observers.resume(block.number, block.seat);
    const Outcome outcome = run_block(block);
    block.is_finished = outcome == Outcome::finished;
    if (!block.is_finished) best = best == Outcome::finished ? outcome : std::min(best, outcome);
  }
  return best;
}

bool for_any_block(Cluster& cluster, bool (*change)(Block&)) {
  bool any = false;
  for (Block& block : cluster.blocks) {
    if (cluster.blocks.size() > 1) context_of(cluster).observers.resume(block.number, block.seat);
    any |= change(block);
  }
  return any;
}

bool is_worth_another_try(Cluster& cluster) {
  if (++cluster.time_outs > kTimeOutsToCompare) return cluster.time_outs < kMostTimeOuts;
  uint64_t fingerprint = context_of(cluster).version;
  for (const Block& block : cluster.blocks) {
    for (const Warp& warp : block.warps) {
      for (const Path& path : warp.parked) fingerprint = fingerprint * 31 + path.at.segment;
    }
    fingerprint = XXH3_64bits_withSeed(block.registers.data(), block.registers.bytes().size(), fingerprint);
  }
  return std::exchange(cluster.fingerprint, fingerprint) != fingerprint;
}

// The message lacks only its {thread}.
Message why_it_never_ends(const Warp& warp, LaneMask lanes) {
  const Awaited& awaited = warp.awaited[first_lane(lanes) % kWarpSize];
  if (awaited.barrier == Awaited::kClusters)
    return (warp.at_cluster_barrier & lanes) == 0 ? "cluster.never_arrived"_id : "cluster.others_never_come"_id;
  const Mbarrier& barrier = warp.block->mbarriers[awaited.barrier];
  const Place place = barrier.name.place;
  const Message name = warp.context->regions[place.region].element_at(place.offset);
  if (barrier.pending == 0)
    return {"mbarrier.wrong_bytes"_id,
            {{"barrier", name}, {"expected", barrier.expected_bytes}, {"bytes", barrier.bytes}}};
  return {"mbarrier.few_arrivals"_id,
          {{"barrier", name},
           {"phase", barrier.phase - barrier.first_phase},
           {"count", barrier.expected},
           {"arrivals", barrier.expected - barrier.pending}}};
}

// Any of the waits may be the one that holds up the rest. Bytes that do not add up are the likeliest cause.
[[noreturn]] void stop_at_endless_waits(Cluster& cluster) {
  Context& context = context_of(cluster);
  std::map<int, std::pair<Culprit, Message>> by_instruction;
  for (const Block& block : cluster.blocks) {
    for (const Warp& warp : block.warps) {
      for (const Path& path : warp.parked) {
        if (!path.awaits_a_phase()) continue;
        const int instruction = context.state.program.segments[path.at.segment].last;
        by_instruction.try_emplace(instruction, Context::culprit(warp, instruction, first_lane(path.lanes)),
                                   why_it_never_ends(warp, path.lanes));
      }
    }
  }
  if (by_instruction.empty()) stop_at_deadlock(*std::ranges::find(cluster.blocks, false, &Block::is_finished));
  for (const bool is_of_bytes : {true, false}) {
    for (const auto& [instruction, wait] : by_instruction) {
      if ((wait.second.id() == Message("mbarrier.wrong_bytes"_id).id()) != is_of_bytes) continue;
      context.reporter.report(FindingKind::barrier, Severity::error, wait.first, [&](Finding& finding) {
        finding.message = wait.second.with({"thread", context.reporter.thread_name(wait.first)});
      });
    }
  }
  throw LaunchStopped{};
}

}  // namespace

Outcome run_cluster(Cluster& cluster) {
  const Context& context = context_of(cluster);
  for (uint32_t round = 1;; ++round) {
    const uint64_t version = context.version;
    const Outcome outcome = run_each_block(cluster);
    if (outcome == Outcome::finished) return for_any_block(cluster, land_everything), outcome;
    if (end_cluster_phase(cluster) || (cluster.blocks.size() > 1 && context.version != version)) {
      if (round >= kTurnsBetweenChecks && context.has_observed_order) return Outcome::waiting;
      continue;
    }
    if (for_any_block(cluster, stop_holding_back)) continue;
    // A loop that counts its time-outs gives way now and then, but no other cluster can help it.
    if (outcome == Outcome::waiting && cluster.time_outs > 0 && !context.has_observed_order) continue;
    if (outcome == Outcome::waiting) return outcome;
    if (for_any_block(cluster, land_everything)) continue;
    if (outcome == Outcome::asleep) return outcome;
    if (!is_worth_another_try(cluster) || !for_any_block(cluster, time_out)) stop_at_endless_waits(cluster);
  }
}

}  // namespace warploom::exec
