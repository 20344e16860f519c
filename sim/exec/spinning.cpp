#include "sim/exec/spinning.h"

#include <xxhash.h>

#include <bit>
#include <ranges>

namespace warploom::exec {
namespace {

constexpr uint32_t kIdleTurnsBeforeYielding = 16;

// Brent's way to find a cycle: compare with a state that is renewed at ever longer intervals.
// Stores that change nothing are told apart only from the first match on, since that costs time.
bool repeats(Repetition& watch, Context& context, uint64_t fingerprint, uint64_t version) {
  const bool matches = fingerprint == watch.fingerprint;
  if (matches && version == watch.version) return true;
  context.suspects_hang |= matches;
  if (std::has_single_bit(++watch.checks) || matches) watch = {watch.checks, fingerprint, version};
  return false;
}

uint64_t fingerprint_of(const Warp& warp, const Path& path) {
  const uint64_t seed = uint64_t{path.lanes} << 32 | path.at.segment;
  return XXH3_64bits_withSeed(warp.banks[Slot::own], warp.context->state.program.own_bytes, seed);
}

// A loop that polls while memory stays as it is may be waiting, or may only be reading volatile data. It gives way
// now and then, and if a turn leaves its registers as they were too, it does so until there is news.
bool should_give_way(const Warp& warp, Path& path, uint64_t version) {
  Polling& polling = path.polling;
  const bool has_run = !std::exchange(polling.gave_way, false);
  if (std::exchange(polling.version, version) != version) {
    polling = {.version = version};
  } else if (!has_run) {
    return polling.is_waiting;
  } else {
    ++polling.idle_turns;
  }

  // The lanes that did not get a lock give way at once, as on a GPU.
  const uint32_t patience = warp.context->state.kernel.flow.loop_locks[path.at.loop] ? 1 : kIdleTurnsBeforeYielding;
  const auto is_due = [&](uint32_t turns) { return turns >= patience && std::has_single_bit(turns); };
  if (!is_due(polling.idle_turns) && !is_due(polling.idle_turns + 1)) return false;
  const uint64_t fingerprint = fingerprint_of(warp, path);
  polling.is_waiting = std::exchange(polling.fingerprint, fingerprint) == fingerprint && is_due(polling.idle_turns);
  return is_due(polling.idle_turns);
}

}  // namespace

void enforce_limits(Warp& warp, const Path& path) {
  Context& context = *warp.context;
  const LaunchState& state = context.state;
  if (state.progress != nullptr) state.progress->stop_if_cancelled();
  if (warp.block->instructions() <= state.instruction_budget) return;
  context.stop(FindingKind::limit,
               Context::culprit(warp, context.state.program.segments[path.at.segment].first, first_lane(path.lanes)),
               {"stop.limit"_id, {{"limit", state.instruction_budget}}});
}

bool may_go_round(Warp& warp, Path& path) {
  Context& context = *warp.context;
  const bool polls = context.state.kernel.flow.loop_polls[path.at.loop];
  const uint64_t version = context.version + warp.block->releases;
  if (polls && should_give_way(warp, path, version)) path.state = Path::State::yielded;

  if (++path.turns % kTurnsBetweenChecks == 0) {
    enforce_limits(warp, path);
    if (polls) path.state = Path::State::yielded;
    if (repeats(path.repetition, context, fingerprint_of(warp, path), version)) path.state = Path::State::asleep;
  }
  path.polling.gave_way = path.state != Path::State::ready;
  warp.block->has_had_spinners |= path.polling.gave_way;
  return !path.polling.gave_way;
}

bool only_repeats(Block& block) {
  Context& context = *block.warps.front().context;
  uint64_t places = 0;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.parked) places = places * 31 + path.at.segment;
    if (!warp.parked.empty()) enforce_limits(warp, warp.parked.front());
  }
  const uint64_t fingerprint = XXH3_64bits_withSeed(block.registers.data(), block.registers.bytes().size(), places);
  return repeats(block.repetition, context, fingerprint, context.version);
}

void stop_at_hang(Cluster& cluster) {
  const Warp* culprit = nullptr;
  const Path* stuck = nullptr;
  for (const Warp& warp : cluster.blocks | std::views::transform(&Block::warps) | std::views::join) {
    for (const Path& path : warp.parked) {
      if (stuck != nullptr && (stuck->state == Path::State::asleep || path.state != Path::State::asleep)) continue;
      culprit = &warp;
      stuck = &path;
    }
  }
  if (stuck == nullptr) throw std::logic_error("a block that has ended cannot hang");
  Context& context = *culprit->context;
  const Kernel& kernel = context.state.kernel;
  const SegmentCode& code = context.state.program.segments[stuck->at.segment];
  int instruction = code.last;
  for (int i = code.first; i < code.last; ++i) instruction = ptx::may_poll(kernel.instruction(i)) ? i : instruction;
  context.stop(FindingKind::hang, Context::culprit(*culprit, instruction, first_lane(stuck->lanes)), "wait.hang"_id);
}

}  // namespace warploom::exec
