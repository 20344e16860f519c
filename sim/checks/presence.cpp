#include "sim/checks/presence.h"

namespace warploom::checks {

void PresenceChecker::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  blocks_.take(seat) = {};
  attention.listen(Topic::accesses, watch_.shape.cluster_size() > 1);
  attention.listen(Topic::asynchrony);
}

PresenceChecker::Visit PresenceChecker::visit_by(int instruction, int warp, LaneMask lanes, Place place) {
  return {{instruction, watch_.block, warp * kWarpSize + first_lane(lanes)},
          place,
          {ordering_.now(), warp, lanes},
          own().next_phase[warp]};
}

void PresenceChecker::accesses(const Access& access) {
  if (access.area.peer == Area::kOwn) return;
  Visit visit = visit_by(access.site->instruction, access.warp, access.lanes, {access.origin, access.area.region});
  visit.kind = access.site->kind;
  blocks_.at(watch_.seat_of(access.area.peer)).accesses[watch_.rank() * kWarpSize + access.warp] = visit;
  if (own().phases_awaited[BarrierName().key()] > 0) return;
  watch_.report(FindingKind::absent_block, Severity::error, visit.who, visit.place,
                {"presence.not_started"_id,
                 {{"verb", verb_for(visit.kind)}, {"block", watch_.shape.grid.name_of(watch_.owner_of(access.area))}}});
}

// A block's own copies into its shared memory may be left unfinished.
void PresenceChecker::starts(const AsyncOperation& operation) {
  if (operation.kind == AsyncKind::copy || operation.kind == AsyncKind::matrix) return;
  const Mark mark = agents_.mark_for(operation, first_lane(operation.lanes));
  const auto owe = [&](const Piece& piece, Agents::Stage stage) {
    blocks_.at(watch_.seat_of(piece.area.peer)).debts[{mark.log, mark.thread}] = {
        mark, {int64_t(piece.runs.front().first), piece.area.region}, stage};
  };
  for (const Piece& piece : operation.reads) {
    if (piece.area.space == ptx::Space::shared) owe(piece, Agents::Stage::read);
  }
  for (const Piece& piece : operation.writes) {
    if (piece.area.peer != Area::kOwn) owe(piece, Agents::Stage::written);
  }
}

void PresenceChecker::signals(const Signal& signal) {
  if (signal.lanes == 0 || watch_.shape.cluster_size() == 1) return;
  if (signal.kind == SignalKind::wait) {
    own().phases_awaited[signal.barrier.key()] = signal.phase + 1;
  } else if (signal.barrier.is_clusters()) {
    own().next_phase[signal.warp] = signal.phase + 1;
  } else if (signal.barrier.rank != watch_.rank()) {
    Visit visit = visit_by(signal.instruction, signal.warp, signal.lanes, signal.barrier.place);
    visit.phase = signal.phase;
    blocks_.at(watch_.seat_of(signal.barrier.rank)).arrivals[signal.barrier.key()] = visit;
  }
}

// Even a relaxed arrival at the cluster's barrier shows that the visitor has come so far.
bool PresenceChecker::is_over(const Visit& visit) {
  bool is_known = own().phases_awaited[BarrierName().key()] > visit.next_phase;
  for (int warp = 0; warp < watch_.shape.warps_per_block() && !is_known; ++warp)
    is_known = ordering_.knowers(visit.moment, warp, kAllLanes) != 0;
  return is_known;
}

// Late arrivals and unfinished stores are warnings, since kernels that are in wide use have them.
void PresenceChecker::block_ends() {
  const auto report = [&](Severity severity, const Culprit& who, Place place, const Message& message) {
    watch_.report(FindingKind::absent_block, severity, who, place,
                  message.with({"block", watch_.shape.grid.name_of(watch_.block)}));
  };
  for (const auto& [warp, visit] : own().accesses) {
    if (!is_over(visit))
      report(Severity::error, visit.who, visit.place, {"presence.ended"_id, {{"verb", verb_for(visit.kind)}}});
  }
  for (const auto& [barrier, visit] : own().arrivals) {
    if (own().phases_awaited[barrier] <= visit.phase && !is_over(visit))
      report(Severity::warning, visit.who, visit.place, "presence.late_arrival"_id);
  }
  for (const auto& [key, debt] : own().debts) {
    if (agents_.is_known_to_any(debt.mark, debt.stage)) continue;
    const Culprit who{int(debt.mark.instruction), ordering_.block_at(debt.mark.time), int(debt.mark.thread)};
    if (debt.stage == Agents::Stage::written) {
      report(Severity::error, who, debt.place, "presence.unfinished_copy"_id);
    } else {
      report(Severity::warning, who, debt.place,
             agents_.barrier_of(debt.mark) ? "presence.unfinished_send"_id : "presence.unfinished_store"_id);
    }
  }
}

}  // namespace warploom::checks
