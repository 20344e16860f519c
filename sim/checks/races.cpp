#include "sim/checks/races.h"

#include "sim/checks/unwritten.h"

namespace warploom::checks {

void RaceChecker::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  block_.take(seat) = {};
  if (scope_.screens_shared && scope_.screens_global) return;
  attention.listen(Topic::accesses);
  attention.listen(Topic::synchronisation);
}

void RaceChecker::fences(int warp, LaneMask lanes, int instruction) {
  const Manner& manner = manners_[instruction];
  if (manner.fence == Manner::Fence::memory) ordering_.fence(warp, lanes, !manner.is_block_scoped);
  if (manner.fences_shared) ordering_.fence_proxy(warp, lanes);
}

void RaceChecker::releases(const BarrierRelease& release) {
  if (release.is_counted) {
    const Clock arrivals = std::exchange(block_->arrivals[release.barrier], {});
    for (const int warp : LanesOf(release.waiting_warps)) ordering_.acquire(warp, kAllLanes, arrivals);
  }
  if (release.is_whole_block) ordering_.whole_barrier();
}

Stamp RaceChecker::stamp_of(const Access& access, int lane) const {
  return {ordering_.now(), uint32_t(access.warp * kWarpSize + lane), access.site->is_strong,
          uint32_t(access.site->instruction)};
}

Party RaceChecker::party_of(Stamp stamp, bool writes) const {
  return {{int(stamp.instruction), ordering_.block_at(stamp.time), int(stamp.thread)}, writes, stamp.is_strong != 0};
}

void RaceChecker::accesses(const Access& access) {
  using Kind = ptx::MemoryUse::Kind;
  const Site& site = *access.site;
  // An atomic has acquired what it reads by the time that it writes.
  if (site.is_strong && site.kind != Kind::store) ordering_.observe(access.warp, access.lanes);
  if (scope_.covers(access.area) && !scope_.screens(access.area.space)) {
    const Time empty_before = stamps_.empty_before(access.area);
    Shadow& shadow = stamps_.shadow_for(access.area, site.bytes);
    site.kind == Kind::load ? check_reads(access, shadow, empty_before) : check_writes(access, shadow, empty_before);
  }
  if (!site.is_strong) return;
  block_->has_looked |= access.area.space == ptx::Space::global && manners_[site.instruction].gives_a_used_result;
  if (site.releases) fences(access.warp, access.lanes, site.instruction);
  if (site.kind != Kind::load) ordering_.signal(access.warp, access.lanes);
  if (site.kind != Kind::store) ordering_.observe(access.warp, access.lanes);
}

// Two strong accesses are in order of themselves, if each one's scope takes in the other.
bool RaceChecker::conflicts(const Access& access, int lane, Stamp earlier, Time empty_before) {
  const auto is_ordered = [&] {
    return ordering_.is_before(earlier.time, earlier.thread, access.warp * kWarpSize + lane);
  };
  if (earlier.time < empty_before) return false;
  if (!earlier.is_strong || !access.site->is_strong) return !is_ordered();
  if ((manners_[earlier.instruction].is_block_scoped || manners_[access.site->instruction].is_block_scoped) &&
      ordering_.block_at(earlier.time) != watch_.block && !is_ordered())
    report_now(access, lane, FindingKind::atomic_scope, "race.block_scope"_id, earlier);
  return false;
}

void RaceChecker::check_reads(const Access& access, Shadow& shadow, Time empty_before) {
  const int shift = shadow.shift;
  const int cells = access.site->bytes >> shift;
  const bool is_shared = access.area.space == ptx::Space::shared;
  const Stamp* const writes = shadow.writes.as<Stamp>();
  auto* const reads = shadow.reads.as<Stamp>();
  auto* const other_reads = shadow.other_reads.as<Stamp>();
  // Most stamps are empty, or from before this block's last barrier.
  const auto [entered, barrier] = ordering_.settled_span();
  const bool is_read_only = manners_[access.site->instruction].is_read_only;
  const Stamp warps_stamp = stamp_of(access, 0);

  for (const int lane : LanesOf(access.lanes)) {
    Stamp now = warps_stamp;
    now.thread += lane;
    const auto is_old = [&](Stamp it) { return it.time >= entered && it.time < barrier; };
    const size_t first = access.offset(lane) >> shift;
    uint32_t unwritten = 0;
    for (size_t cell = first; cell < first + cells; ++cell) {
      const Stamp write = writes[cell];
      if (write.time < empty_before) {
        unwritten |= lanes_below(1 << shift) << ((cell - first) << shift);
      } else if (!is_old(write) || write.is_strong || is_read_only) {
        check_against(access, lane, shadow, cell, empty_before);
      }

      // Of many readers, keep two from different warps: no writer can be in step with both by accident.
      const Stamp read = reads[cell];
      if (read.time < empty_before || is_old(read) || ordering_.is_before(read.time, read.thread, now.thread)) {
        reads[cell] = now;
      } else if (read.thread / kWarpSize != now.thread / kWarpSize || other_reads[cell].time <= read.time) {
        other_reads[cell] = now;
      }
    }
    if (is_shared && unwritten != 0) doubt_unwritten(watch_, access, lane, unwritten);
  }
  if (reports_.foresees()) check_foreseen(access, shadow, empty_before);
}

void RaceChecker::check_foreseen(const Access& access, const Shadow& shadow, Time empty_before) {
  const bool is_shared = access.area.space == ptx::Space::shared;
  for (const int lane : LanesOf(access.lanes)) {
    const Stamp write = shadow.writes.as<Stamp>()[access.offset(lane) >> shadow.shift];
    // A write that the read has waited for is an earlier round's, even with no barrier of the whole block between.
    const bool is_recent =
        write.time >= std::max(empty_before, is_shared ? ordering_.last_barrier() : 0) &&
        !(is_shared && ordering_.is_before(write.time, write.thread, access.warp * kWarpSize + lane));
    reports_.check_foreseen(access, lane, ordering_.barriers(),
                            is_recent ? std::optional(party_of(write, true).who) : std::nullopt);
  }
}

// Another block's atomic, beneath this block's own. A block that has looked at none cannot know that it comes last.
std::optional<Stamp> RaceChecker::unseen_atomic(const Access& access, const Shadow& shadow, size_t cell) const {
  if (access.site->is_strong || block_->has_looked || access.area.space != ptx::Space::global) return std::nullopt;
  const Stamp beneath = shadow.beneath.as<Stamp>()[cell];
  return beneath.is_strong ? std::optional(beneath) : std::nullopt;
}

// A read of one cell, against what has been written there.
void RaceChecker::check_against(const Access& access, int lane, const Shadow& shadow, size_t cell, Time empty_before) {
  const uint32_t bytes = lanes_below(1 << shadow.shift) << ((cell << shadow.shift) - access.offset(lane));
  const Stamp write = shadow.writes.as<Stamp>()[cell];
  if (conflicts(access, lane, write, empty_before))
    return reports_.read_after_write(access, lane, bytes, party_of(write, true));
  if (const auto unseen = write.is_strong ? unseen_atomic(access, shadow, cell) : std::nullopt)
    return reports_.read_after_write(access, lane, bytes, party_of(*unseen, true));
  if (manners_[access.site->instruction].is_read_only)
    doubt_read(access, lane, bytes, FindingKind::stale_read, "race.read_only_cache"_id, write);
}

void RaceChecker::check_writes(const Access& access, Shadow& shadow, Time empty_before) {
  const int cells = access.site->bytes >> shadow.shift;
  const bool reads_shared =
      access.site->kind == ptx::MemoryUse::Kind::atomic && access.area.space == ptx::Space::shared;
  const int shift = shadow.shift;
  auto* const writes = shadow.writes.as<Stamp>();
  auto* const reads = shadow.reads.as<Stamp>();
  auto* const other_reads = shadow.other_reads.as<Stamp>();
  const auto [entered, barrier] = ordering_.settled_span();
  const Stamp warps_stamp = stamp_of(access, 0);

  for (const int lane : LanesOf(access.lanes)) {
    Stamp now = warps_stamp;
    now.thread += lane;
    const auto is_plainly_before = [&](Stamp it) {
      return it.time < empty_before || (it.time >= entered && (it.time < barrier || it.thread == now.thread));
    };
    const size_t first = access.offset(lane) >> shift;
    if (reads_shared && writes[first].time < empty_before)
      doubt_unwritten(watch_, access, lane, lanes_below(access.site->bytes));
    for (size_t cell = first; cell < first + cells; ++cell) {
      const bool was_read = reads[cell].time != 0;
      if (now.is_strong || writes[cell].is_strong || !is_plainly_before(writes[cell]) ||
          (was_read && !(is_plainly_before(reads[cell]) && is_plainly_before(other_reads[cell])))) {
        check_write(access, lane, shadow, cell, empty_before);
      } else if (was_read) {
        reads[cell].time = 0;
        if (other_reads[cell].time != 0) other_reads[cell].time = 0;
      }
      writes[cell] = now;
    }
  }
}

// A write of one cell, against all that has happened there.
void RaceChecker::check_write(const Access& access, int lane, Shadow& shadow, size_t cell, Time empty_before) {
  const bool is_strong = access.site->is_strong;
  bool is_reported = false;
  const auto check = [&](Stamp earlier, bool wrote) {
    if (!conflicts(access, lane, earlier, empty_before)) return;
    if (!is_reported) reports_.write_after(access, lane, party_of(earlier, wrote), ordering_.barriers());
    reports_.note_reach(watch_.culprit(access, lane), party_of(earlier, wrote).who);
    is_reported = true;
  };

  const Stamp write = shadow.writes.as<Stamp>()[cell];
  check(write, true);
  if (is_strong || write.is_strong) {
    Stamp& beneath = shadow.beneath.as<Stamp>()[cell];
    if (write.is_strong && (is_strong ? !beneath.is_strong : unseen_atomic(access, shadow, cell).has_value()))
      check(beneath, true);
    const bool has_plain_beneath = beneath.time >= empty_before && !beneath.is_strong;
    if (!is_strong) {
      beneath = {};
    } else if (!write.is_strong || (!has_plain_beneath && write.time < ordering_.cluster_start())) {
      beneath = write;
    }
  }
  if (shadow.reads.as<Stamp>()[cell].time == 0) return;
  for (Stamp* read : {&shadow.reads.as<Stamp>()[cell], &shadow.other_reads.as<Stamp>()[cell]}) {
    check(*read, false);
    // A strong write is in order with other strong accesses only, so it cannot stand in for the reads.
    if (read->time != 0 && !is_strong) read->time = 0;
  }
}

Doubts::Describe RaceChecker::describer(const Access& access, int lane, MessageId message, Stamp earlier) const {
  return [this, message, who = watch_.culprit(access, lane), other = party_of(earlier, true).who,
          kind = access.site->kind, place = Place{access.offset(lane), access.area.region}](Finding& finding) {
    const Reporter& reporter = watch_.reporter;
    watch_.describe(finding, who, place,
                    {message,
                     {{"verb", verb_for(kind)},
                      {"other", reporter.thread_name(other)},
                      {"place", reporter.line_name(other.instruction, who.instruction)}}});
  };
}

void RaceChecker::doubt_read(const Access& access, int lane, uint32_t bytes, FindingKind kind, MessageId message,
                             Stamp write) {
  watch_.doubt(kind, Severity::error, watch_.culprit(access, lane), bytes, describer(access, lane, message, write));
}

void RaceChecker::report_now(const Access& access, int lane, FindingKind kind, MessageId message, Stamp earlier) {
  watch_.reporter.report(kind, Severity::error, watch_.culprit(access, lane),
                         describer(access, lane, message, earlier));
}

}  // namespace warploom::checks
