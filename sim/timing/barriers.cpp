#include "sim/timing/barriers.h"

namespace warploom::timing {

// A warp whose lanes come to a barrier apart has a cue for each part. Only the last one waits.
Cue& BlockBarriers::reach(int warp) {
  WarpActivity& activity = block_->warps[warp];
  if (ahead_[warp] != kNone) {
    activity.cue(std::exchange(ahead_[warp], kNone));
  } else {
    activity.cues.push_back({activity.cues.back().instruction, activity.cues.back().moment});
  }
  return activity.cues.back();
}

Gate& BlockBarriers::gate_of(int barrier) {
  if (filling_[barrier] == nullptr) filling_[barrier] = &block_->gates->emplace_back(Awaited::nothing, barrier);
  return *filling_[barrier];
}

void BlockBarriers::arrives(int warp, int barrier) {
  if (barrier >= kBarriers) return;
  Cue& cue = reach(warp);
  cue.act = Cue::Act::arrives;
  cue.gate = &gate_of(barrier);
  ++cue.gate->missing;
}

void BlockBarriers::releases(const BarrierRelease& release) {
  if (release.barrier >= kBarriers) return;
  Gate& gate = gate_of(release.barrier);
  filling_[release.barrier] = nullptr;
  for (const int warp : LanesOf(release.waiting_warps)) {
    Cue& cue = reach(warp);
    cue.act = release.is_counted ? Cue::Act::awaits : Cue::Act::meets;
    cue.gate = &gate;
    gate.missing += !release.is_counted;
  }
  if (release.is_counted || !release.is_whole_block) return;
  // A barrier for the whole block also waits until those who will never come have exited.
  const uint32_t absent = lanes_below(int(block_->warps.size())) & ~release.waiting_warps;
  for (const int warp : LanesOf(absent & ~gone_)) block_->warps[warp].cue(Cue::kAtExit, Cue::Act::arrives, &gate);
  gone_ |= absent;
}

Gate& Phases::gate_of(const Signal& signal) {
  Barrier& barrier = barriers_[signal.barrier.key()];
  Gate*& gate = barrier.phases[signal.phase];
  if (gate == nullptr)
    gate = &gates_.emplace_back(signal.barrier.is_clusters() ? Awaited::cluster : Awaited::mbarrier, barrier.number);
  return *gate;
}

void Phases::starts(WarpActivity& warp, int rank, const AsyncOperation& operation) {
  if (operation.barrier) underway_[operation.id] = {&warp, warp.transfers.size()};
  warp.add(operation, rank);
}

void Phases::signals(BlockActivity& block, int rank, const Signal& signal) {
  using Act = Cue::Act;
  const auto cue = [&](Act act) {
    block.warps[signal.warp].cue(signal.instruction, act, act == Act::none ? nullptr : &gate_of(signal));
    block.warps[signal.warp].cues.back().is_remote = signal.barrier.rank != rank;
  };
  switch (signal.kind) {
    case SignalKind::init:
      if (uint8_t& number = barriers_[signal.barrier.key()].number; number == 0)
        number = uint8_t(std::min(++set_up_[signal.barrier.rank], UINT8_MAX));
      break;
    case SignalKind::expect: return cue(Act::none);
    case SignalKind::arrive: return cue(Act::arrives);
    case SignalKind::copies_arrive: return cue(Act::copies_arrive);
    case SignalKind::wait: return cue(signal.phase < 0 ? Act::none : Act::awaits);
    case SignalKind::complete:
      if (const auto node = underway_.extract(signal.operation)) {
        const auto [warp, transfer] = node.mapped();
        warp->transfers[transfer].gate = &gate_of(signal);
        ++gate_of(signal).missing;
      } else if (signal.lanes != 0) {  // mbarrier.complete_tx
        cue(Act::arrives);
      }
      break;
    case SignalKind::inval:
    case SignalKind::phase_ends: break;
  }
}

}  // namespace warploom::timing
