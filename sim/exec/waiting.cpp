#include "sim/exec/waiting.h"

#include "sim/exec/paths.h"
#include "sim/exec/segments.h"
#include "sim/ptx/matrices.h"

namespace warploom::exec {
namespace {

using State = Path::State;

void begin_exchange(Warp& warp, LaneMask lanes) {
  warp.arrived = lanes;
  tell(warp, Topic::synchronisation, &Observer::lanes_meet, warp.number, lanes);
}

// A barrier with a thread count takes a warp as 32 threads, once all that remain of it have come.
bool is_complete(const Block& block, const Barrier& barrier) {
  bool all_came = true;
  uint32_t threads = 0;
  for (const Warp& warp : block.warps) {
    const LaneMask arrived = barrier.arrived[warp.number];
    const bool came = (warp.live & ~arrived) == 0;
    all_came &= came || !has_lane(barrier.warps, warp.number);
    threads += came && arrived != 0 ? kWarpSize : 0;
  }
  return all_came || (barrier.expected != 0 && threads >= barrier.expected);
}

void release(Block& block, int number) {
  Barrier& barrier = block.barriers[number];
  block.releasing = &barrier;
  uint32_t waiting_warps = 0;
  bool whole_block = true;
  for (Warp& warp : block.warps) {
    LaneMask released = 0;
    const auto waits_here = [=](const Path& path) { return path.state == State::at_barrier && path.barrier == number; };
    if (warp.parked.size() == 1 && waits_here(warp.parked.front())) {  // the usual case, with no other path to join
      Path& path = warp.parked.front();
      released = path.lanes;
      path.state = State::ready;
      path.barrier = 0;
      finish_wait(warp, path);
    } else {
      unpark(warp, kAllLanes, waits_here, [&](Path path) {
        released |= path.lanes;
        finish_wait(warp, path);
        park(warp, path);
      });
    }
    waiting_warps |= released != 0 ? lane_bit(warp.number) : 0;
    whole_block &= released == warp.live;
  }
  if (number < Block::kNamedBarriers)
    tell(block.warps.front(), Topic::synchronisation, &Observer::releases,
         BarrierRelease{number, waiting_warps, barrier.expected != 0, whole_block});
  ++block.releases;
  ++block.warps.front().context->round;
  block.barriers_in_use &= ~lane_bit(number);
  barrier = {};
}

void warn_of_two_places(Warp& warp, const Path& path, int here, int there) {
  const Kernel& kernel = warp.context->state.kernel;
  if (!kernel.instruction(here).is(ptx::Opcode::bar) ||
      kernel.instruction(here).source == kernel.instruction(there).source)
    return;
  Reporter& reporter = warp.context->reporter;
  const Culprit culprit = Context::culprit(warp, here, first_lane(path.lanes));
  reporter.report(FindingKind::barrier, Severity::warning, culprit, [&](Finding& finding) {
    finding.message = {"wait.two_barriers"_id,
                       {{"thread", reporter.thread_name(culprit)}, {"place", reporter.line_name(there, here)}}};
  });
}

}  // namespace

bool sync_warp(Warp& warp, Path& path) {
  LaneMask wanted = 0;
  for (const int lane : LanesOf(path.lanes == warp.live ? 0 : path.lanes)) wanted |= warp.members[lane];
  if ((wanted & warp.live & ~path.lanes) != 0) {
    path.state = State::at_warp_sync;
    park(warp, path);
    release_warp_syncs(warp);
    return false;
  }
  begin_exchange(warp, path.lanes);
  finish_wait(warp, path);
  return true;
}

bool release_warp_syncs(Warp& warp) {
  const auto waits = [](const Path& path) { return path.state == State::at_warp_sync; };
  LaneMask waiting = 0;
  for (const Path& path : warp.parked) waiting |= waits(path) ? path.lanes : 0;
  bool any = false;
  while (waiting != 0) {
    const LaneMask members = warp.members[first_lane(waiting)];
    LaneMask group = 0;
    for (const int lane : LanesOf(waiting)) group |= warp.members[lane] == members ? lane_bit(lane) : 0;
    waiting &= ~group;
    if ((members & warp.live & ~group) != 0) continue;
    begin_exchange(warp, group);
    unpark(warp, group, waits, [&](Path path) {
      finish_wait(warp, path);
      park(warp, path);
    });
    ++warp.block->releases;
    any = true;
  }
  return any;
}

void arrive_at_barrier(Warp& warp, Path& path) {
  Block& block = *warp.block;
  const SegmentCode& code = warp.context->state.program.segments[path.at.segment];
  const int lane = first_lane(path.lanes);
  const int group = warp.number / ptx::kWarpsInAGroup;
  const int number = code.is_for_a_warpgroup ? Block::kNamedBarriers + group
                                             : int(warp.get(code.selector, lane) % Block::kNamedBarriers);
  Barrier& barrier = block.barriers[number];
  if (code.is_for_a_warpgroup) barrier.warps = lanes_below(ptx::kWarpsInAGroup) << group * ptx::kWarpsInAGroup;
  if (barrier.threads == 0) barrier.first_instruction = code.last;
  barrier.expected = warp.get(code.thread_count, lane);
  barrier.arrived[warp.number] |= path.lanes;
  barrier.threads += path.lanes == kAllLanes ? kWarpSize : lane_count(path.lanes);
  block.barriers_in_use |= lane_bit(number);
  // Warps with different jobs meet from different places on purpose, but not at __syncthreads()'s barrier.
  if (number == 0 && barrier.expected == 0 && barrier.first_instruction != code.last) {
    warn_of_two_places(warp, path, code.last, barrier.first_instruction);
  }
  // A path with no other to join is changed where it is parked, since the host is slow to copy what it has just
  // changed.
  const bool is_alone = warp.parked.empty();
  Path& arrived = is_alone ? warp.parked.emplace_back(path) : path;
  if (code.waits) {
    arrived.state = State::at_barrier;
    arrived.barrier = number;
  } else {
    arrived.at = code.next;
  }
  if (!is_alone) park(warp, path);
  if (barrier.expected == 0) return;
  tell(warp, Topic::synchronisation, &Observer::arrives, warp.number, number);
  if (is_complete(block, barrier)) release(block, number);
}

bool release_barriers(Block& block) {
  const uint64_t before = block.releases;
  for (const int number : LanesOf(block.barriers_in_use)) {
    if (is_complete(block, block.barriers[number])) release(block, number);
  }
  return block.releases != before;
}

void stop_at_deadlock(Block& block) {
  const Warp& warp = *std::ranges::find_if(block.warps, [](const Warp& it) { return it.live != 0; });
  Context& context = *warp.context;
  const auto place_of = [&](const Path& path) { return context.state.program.segments[path.at.segment].last; };
  const Path& path = warp.parked.front();
  Message where = "wait.never_come"_id;
  for (const Warp& other_warp : block.warps) {
    for (const Path& other : other_warp.parked) {
      if (place_of(other) == place_of(path)) continue;
      where = {"wait.elsewhere"_id, {{"place", context.reporter.line_name(place_of(other), place_of(path))}}};
    }
  }
  context.stop(
      FindingKind::barrier, Context::culprit(warp, place_of(path), first_lane(path.lanes)),
      {"wait.for_ever"_id,
       {{"whom", path.state == State::at_barrier ? "wait.for_threads"_id : "wait.for_lanes"_id}, {"where", where}}});
}

}  // namespace warploom::exec
