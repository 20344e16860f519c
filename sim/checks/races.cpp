#include "sim/checks/races.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warploom::checks {
namespace {

using Kind = ptx::MemoryUse::Kind;

// True if the store leaves its bytes as memory, or an earlier lane of the same store, has them.
bool changes_nothing(const Access& access, int lane) {
  if (access.stored == nullptr) return false;
  const int bytes = access.site->bytes;
  const std::byte* before = access.at(lane);
  for (const int earlier : LanesOf(access.lanes & lanes_below(lane))) {
    if (access.offset(earlier) == access.offset(lane)) before = access.stored + earlier * bytes;
  }
  return std::memcmp(before, access.stored + lane * bytes, bytes) == 0;
}

MessageId cure_for(bool same_block, bool same_warp, bool both_write, bool same_line) {
  if (!same_block) return "race.between_blocks"_id;
  if (both_write) return "race.two_writes"_id;
  if (same_line) return "race.on_one_line"_id;
  return same_warp ? "race.in_one_warp"_id : "race.in_one_block"_id;
}

}  // namespace

void RaceChecker::block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) {
  attention.listen(Topic::accesses);
  attention.listen(Topic::synchronisation);
}

void RaceChecker::releases(const BarrierRelease& release) {
  if (release.is_counted) ordering_.release(release.barrier, release.waiting_warps);
  if (release.is_whole_block) ordering_.whole_barrier();
}

void RaceChecker::accesses(const Access& access) {
  if (scope_.covers(access.area)) check(access);
  if (access.site->is_strong) synchronise(access);
}

void RaceChecker::block_resumes(uint64_t block, size_t seat) {
  block_ = block;
  seat_ = seat;
  if (shared_.size() <= seat) shared_.resize(seat + 1);
  ordering_.enter(block);
}

void RaceChecker::Shadow::cover(uint64_t bytes, int new_shift) {
  for (Pages* stamps : {&writes, &reads, &other_reads}) {
    const size_t cells = divide_up(bytes, 1 << new_shift);
    Pages finer(cells * sizeof(Stamp), stamps == &writes ? Pages::Use::dense : Pages::Use::sparse);
    for (size_t cell = 0; *stamps && cell < cells; ++cell) {
      const Stamp stamp = stamps->as<Stamp>()[cell >> (shift - new_shift)];
      if (stamp.time != 0) finer.as<Stamp>()[cell] = stamp;
    }
    *stamps = std::move(finer);
  }
  shift = new_shift;
}

RaceChecker::Shadow& RaceChecker::shadow_for(const Access& access) {
  std::vector<Shadow>& shadows = access.area.space == ptx::Space::shared ? shared_[seat_] : global_;
  if (shadows.size() <= size_t(access.area.region)) shadows.resize(access.area.region + 1);
  Shadow& shadow = shadows[access.area.region];
  const int shift = std::min(shadow.shift, std::countr_zero(unsigned(access.site->bytes)));
  if (!shadow.writes || shift < shadow.shift) shadow.cover(access.area.bytes, shift);
  return shadow;
}

RaceChecker::Stamp RaceChecker::stamp_of(const Access& access, int lane) const {
  return {ordering_.now(), uint32_t(access.warp * kWarpSize + lane), access.site->is_strong,
          uint32_t(access.site->instruction)};
}

void RaceChecker::check(const Access& access) {
  // An atomic has acquired what it reads by the time that it writes.
  if (access.site->is_strong && access.site->kind != Kind::store) ordering_.observe(access.warp, access.lanes);
  // Shared memory is not cleared for a new block: stamps from before its start count as empty.
  const Ordering::Time empty_before = access.area.space == ptx::Space::shared ? ordering_.block_start() : 1;
  if (access.site->kind == Kind::load) {
    check_reads(access, shadow_for(access), empty_before);
  } else {
    check_writes(access, shadow_for(access), empty_before);
  }
}

void RaceChecker::synchronise(const Access& access) {
  if (access.site->releases) ordering_.fence(access.warp, access.lanes);
  if (access.site->kind != Kind::load) ordering_.signal(access.warp, access.lanes);
  if (access.site->kind != Kind::store) ordering_.observe(access.warp, access.lanes);
}

void RaceChecker::check_reads(const Access& access, Shadow& shadow, Ordering::Time empty_before) {
  const int cells = access.site->bytes >> shadow.shift;
  const bool is_shared = access.area.space == ptx::Space::shared;
  for (const int lane : LanesOf(access.lanes)) {
    const Stamp now = stamp_of(access, lane);
    const auto is_settled = [&](Stamp it) {
      return it.time < empty_before || ordering_.is_before(it.time, it.thread, now.thread);
    };
    const size_t first = access.offset(lane) >> shadow.shift;
    bool any_written = false;
    for (size_t cell = first; cell < first + cells; ++cell) {
      const Stamp write = shadow.writes.as<Stamp>()[cell];
      any_written |= write.time >= empty_before;
      if (!is_settled(write) && !(write.is_strong && now.is_strong)) report_race(access, lane, write, true);

      // Of many readers, keep two from different warps: no writer can be in step with both by accident.
      Stamp& read = shadow.reads.as<Stamp>()[cell];
      Stamp& other = shadow.other_reads.as<Stamp>()[cell];
      if (is_settled(read)) {
        read = now;
      } else if (read.thread / kWarpSize != now.thread / kWarpSize || other.time <= read.time) {
        other = now;
      }
    }
    if (is_shared && !any_written) report_uninitialized(access, lane);
  }
}

void RaceChecker::check_writes(const Access& access, Shadow& shadow, Ordering::Time empty_before) {
  const int cells = access.site->bytes >> shadow.shift;
  const bool reads_shared = access.site->kind == Kind::atomic && access.area.space == ptx::Space::shared;
  for (const int lane : LanesOf(access.lanes)) {
    const Stamp now = stamp_of(access, lane);
    const auto conflicts = [&](Stamp it) {
      return it.time >= empty_before && !(it.is_strong && now.is_strong) &&
             !ordering_.is_before(it.time, it.thread, now.thread);
    };
    const size_t first = access.offset(lane) >> shadow.shift;
    for (size_t cell = first; cell < first + cells; ++cell) {
      Stamp& write = shadow.writes.as<Stamp>()[cell];
      if (reads_shared && write.time < empty_before) report_uninitialized(access, lane);
      bool reported = conflicts(write);
      if (reported) report_race(access, lane, write, true);
      write = now;
      if (shadow.reads.as<Stamp>()[cell].time == 0) continue;
      for (Stamp* read : {&shadow.reads.as<Stamp>()[cell], &shadow.other_reads.as<Stamp>()[cell]}) {
        if (conflicts(*read) && !std::exchange(reported, true)) report_race(access, lane, *read, false);
        // A strong write is in order with other strong accesses only, so it cannot stand in for the reads.
        if (read->time != 0 && !now.is_strong) read->time = 0;
      }
    }
  }
}

void RaceChecker::report_race(const Access& access, int lane, Stamp earlier, bool earlier_wrote) {
  const bool writes = access.site->kind != Kind::load;
  const bool plain_read_of_atomic = writes ? !earlier_wrote && access.site->is_strong : earlier.is_strong;
  const bool same_value = writes && changes_nothing(access, lane);
  const Culprit culprit{access.site->instruction, block_, access.warp * kWarpSize + lane};
  reporter_.report(
      FindingKind::race, plain_read_of_atomic || same_value ? Severity::warning : Severity::error, culprit,
      [&](Finding& finding) {
        const Culprit other{int(earlier.instruction), ordering_.block_at(earlier.time), int(earlier.thread)};
        const Region& region = regions_[access.area.region];
        MessageId advice =
            cure_for(other.block == block_, other.thread / kWarpSize == access.warp, writes && earlier_wrote,
                     reporter_.share_a_line(other.instruction, culprit.instruction));
        if (same_value) advice = "race.same_value"_id;
        if (plain_read_of_atomic) advice = "race.plain_read"_id;
        name_element(finding, region, access.offset(lane));
        finding.message = {"race.unordered"_id,
                           {{"thread", reporter_.thread_name(culprit)},
                            {"verb", verb_for(writes ? Kind::store : Kind::load)},
                            {"element", region.element_at(access.offset(lane))},
                            {"other", reporter_.thread_name(other)},
                            {"other_verb", verb_for(earlier_wrote ? Kind::store : Kind::load)},
                            {"place", reporter_.line_name(other.instruction, culprit.instruction)},
                            {"cure", advice}}};
      });
}

void RaceChecker::report_uninitialized(const Access& access, int lane) {
  const Culprit culprit{access.site->instruction, block_, access.warp * kWarpSize + lane};
  reporter_.report(FindingKind::uninitialized, Severity::error, culprit, [&](Finding& finding) {
    const Region& region = regions_[access.area.region];
    name_element(finding, region, access.offset(lane));
    finding.message = {
        "unwritten.shared"_id,
        {{"thread", reporter_.thread_name(culprit)}, {"element", region.element_at(access.offset(lane))}}};
  });
}

}  // namespace warploom::checks
