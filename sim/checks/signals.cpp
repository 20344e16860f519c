#include "sim/checks/signals.h"

namespace warploom::checks {

void SignalChecker::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  Block& block = blocks_.take(seat);
  if (!block.barriers.empty()) block.barriers.clear();
  block.warps.assign(watch_.survey.has_relaxed_signals ? watch_.shape.warps_per_block() : 0, {});
  attention.listen(Topic::synchronisation, watch_.survey.has_relaxed_signals);
  attention.listen(Topic::asynchrony);
}

void SignalChecker::fences(int warp, LaneMask lanes, int instruction) {
  const Manner::Fence fence = watch_.survey.manners[instruction].fence;
  if (fence != Manner::Fence::memory && fence != Manner::Fence::mbarrier_init) return;
  Relaxed& relaxed = blocks_.at(watch_.seat).warps[warp];
  ordering_.acquire(warp, lanes, relaxed.awaited);
  ordering_.release(warp, lanes, relaxed.fenced);
}

void SignalChecker::check_init(const BarrierName& name, int instruction, int warp, LaneMask lanes) {
  const std::optional<Moment>& init = barrier_named(name).init;
  const LaneMask early = init ? lanes & ~ordering_.knowers(*init, warp, lanes) : 0;
  if (early == 0) return;
  const Message barrier = watch_.regions[name.place.region].element_at(name.place.offset);
  watch_.report(
      FindingKind::barrier, Severity::error, {instruction, watch_.block, warp * kWarpSize + first_lane(early)},
      name.place,
      {name.rank == watch_.rank() ? "mbarrier.no_init"_id : "mbarrier.no_remote_init"_id, {{"barrier", barrier}}});
}

void SignalChecker::starts(const AsyncOperation& operation) {
  if (operation.barrier) check_init(*operation.barrier, operation.instruction, operation.warp, operation.lanes);
}

void SignalChecker::signals(const Signal& signal) {
  Barrier& barrier = barrier_named(signal.barrier);
  if (signal.kind == SignalKind::init) barrier = {Moment{ordering_.now(), signal.warp, signal.lanes}};
  if (signal.kind == SignalKind::phase_ends) barrier.ended = barrier.arrived;
  if (signal.lanes == 0) return;
  check_init(signal.barrier, signal.instruction, signal.warp, signal.lanes);

  Relaxed* relaxed = signal.is_relaxed ? &blocks_.at(watch_.seat).warps[signal.warp] : nullptr;
  if (signal.kind == SignalKind::arrive || signal.kind == SignalKind::copies_arrive)
    relaxed != nullptr ? barrier.arrived.add(relaxed->fenced)
                       : ordering_.release(signal.warp, signal.lanes, barrier.arrived);
  if (signal.kind == SignalKind::wait)
    relaxed != nullptr ? relaxed->awaited.add(barrier.ended)
                       : ordering_.acquire(signal.warp, signal.lanes, barrier.ended);
}

}  // namespace warploom::checks
