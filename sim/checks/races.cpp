#include "sim/checks/races.h"

#include "sim/checks/unwritten.h"

namespace warploom::checks {

RaceChecker::RaceChecker(Watch& watch, const Scope& scope, const RaceReports::Plan& plan)
    : watch_(watch),
      scope_(scope),
      reports_(watch, plan),
      ordering_(watch.shape.warps_per_block()),
      manners_(watch.kernel.module->instructions.size()) {
  const Kernel& kernel = watch.kernel;
  std::vector<bool> is_read(kernel.module->registers.size());
  kernel.flow.for_each_instruction(
      [&](int i) { kernel.instruction(i).for_each_read([&](int reg) { is_read[reg] = true; }); });
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    manners_[i] = {it.has("cta"), it.has("nc")};
    it.for_each_written([&](int reg) { manners_[i].gives_a_used_result |= is_read[reg]; });
  });
}

void RaceChecker::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  // Shared memory's stamps count as empty by their time, which those of unfinished copies lack.
  Block& block = block_.take(seat);
  if (!block.copies.empty()) block.shared.clear();
  block.copies = {};
  block.has_looked = false;
  attention.listen(Topic::accesses);
  attention.listen(Topic::synchronisation);
  attention.listen(Topic::asynchrony);
}

void RaceChecker::block_resumes(uint64_t block, size_t seat) {
  block_.take(seat);
  ordering_.enter(block);
}

void RaceChecker::fences(int warp, LaneMask lanes, int instruction) {
  ordering_.fence(warp, lanes, !manners_[instruction].is_block_scoped);
}

void RaceChecker::releases(const BarrierRelease& release) {
  if (release.is_counted) ordering_.release(release.barrier, release.waiting_warps);
  if (release.is_whole_block) ordering_.whole_barrier();
}

void RaceChecker::commits(int warp, LaneMask lanes, Queue queue) {
  if (queue != Queue::copies) return;
  for (const int lane : LanesOf(lanes)) block_->copies.commit(warp * kWarpSize + lane);
}

void RaceChecker::awaits(const GroupWait& wait) {
  for (const int lane : LanesOf(wait.queue == Queue::copies ? wait.lanes : 0)) {
    for (const Copies::Copy& copy : block_->copies.await_groups(wait.warp * kWarpSize + lane, wait.groups_left))
      complete(copy, copy.barrier ? copy.reported_at : ordering_.now());
  }
}

void RaceChecker::follow_copies(const Access& access) {
  const ptx::Instruction& it = watch_.kernel.instruction(access.site->instruction);
  const auto barrier_of = [&](int lane) { return Place{access.offset(lane), access.area.region}; };
  if (it.is(ptx::Opcode::cp)) {
    for (const int lane : LanesOf(access.lanes))
      block_->copies.report_to(barrier_of(lane), access.warp * kWarpSize + lane, ordering_.now());
  } else if (it.is(ptx::Opcode::mbarrier) && access.site->kind == ptx::MemoryUse::Kind::load) {
    for (const int lane : LanesOf(
             access.first() + access.site->bytes == access.end() ? lane_bit(first_lane(access.lanes)) : access.lanes)) {
      for (const Copies::Copy& copy : block_->copies.await_barrier(barrier_of(lane))) complete(copy, copy.reported_at);
    }
  }
}

// From here on it is as if the thread itself had written those bytes at that time.
void RaceChecker::complete(const Copies::Copy& copy, Ordering::Time time) {
  const Shadow& shadow = block_->shared[copy.to.region];
  for (Stamp& write :
       std::span(shadow.writes.as<Stamp>() + (copy.to.offset >> shadow.shift), copy.bytes >> shadow.shift)) {
    if (write.time == kUnderWay && write.thread == uint32_t(copy.thread)) write.time = time;
  }
}

void RaceChecker::Shadow::cover(uint64_t bytes, int new_shift) {
  for (Pages* stamps : {&writes, &reads, &other_reads, &beneath}) {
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
  std::vector<Shadow>& shadows = access.area.space == ptx::Space::shared ? block_->shared : global_;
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

Party RaceChecker::party_of(Stamp stamp, bool writes) const {
  return {{int(stamp.instruction), ordering_.block_at(stamp.time), int(stamp.thread)}, writes, stamp.is_strong != 0};
}

void RaceChecker::accesses(const Access& access) {
  using Kind = ptx::MemoryUse::Kind;
  const Site& site = *access.site;
  // An atomic has acquired what it reads by the time that it writes.
  if (site.is_strong && site.kind != Kind::store) ordering_.observe(access.warp, access.lanes);
  if (scope_.covers(access.area)) {
    // Shared memory is not cleared for a new block: stamps from before its start count as empty.
    const Ordering::Time empty_before = access.area.space == ptx::Space::shared ? ordering_.block_start() : 1;
    site.kind == Kind::load ? check_reads(access, shadow_for(access), empty_before)
                            : check_writes(access, shadow_for(access), empty_before);
  }
  if (!site.is_strong) return;
  block_->has_looked |= access.area.space == ptx::Space::global && manners_[site.instruction].gives_a_used_result;
  if (!block_->copies.empty()) follow_copies(access);
  if (site.releases) fences(access.warp, access.lanes, site.instruction);
  if (site.kind != Kind::load) ordering_.signal(access.warp, access.lanes);
  if (site.kind != Kind::store) ordering_.observe(access.warp, access.lanes);
}

// Two strong accesses are in order of themselves, if each one's scope takes in the other.
bool RaceChecker::conflicts(const Access& access, int lane, Stamp earlier, Ordering::Time empty_before) {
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

void RaceChecker::check_reads(const Access& access, Shadow& shadow, Ordering::Time empty_before) {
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

void RaceChecker::check_foreseen(const Access& access, const Shadow& shadow, Ordering::Time empty_before) {
  const bool is_shared = access.area.space == ptx::Space::shared;
  for (const int lane : LanesOf(access.lanes)) {
    const Stamp write = shadow.writes.as<Stamp>()[access.offset(lane) >> shadow.shift];
    const bool is_recent = write.time >= std::max(empty_before, is_shared ? ordering_.last_barrier() : 0);
    reports_.check_foreseen(access, lane, ordering_.barriers(),
                            is_recent ? std::optional(party_of(write, true).who) : std::nullopt);
  }
}

// Another block's atomic, beneath this block's own. A block that has looked at none cannot know that it comes last.
std::optional<RaceChecker::Stamp> RaceChecker::unseen_atomic(const Access& access, const Shadow& shadow,
                                                             size_t cell) const {
  if (access.site->is_strong || block_->has_looked || access.area.space != ptx::Space::global) return std::nullopt;
  const Stamp beneath = shadow.beneath.as<Stamp>()[cell];
  return beneath.is_strong ? std::optional(beneath) : std::nullopt;
}

// A read of one cell, against what has been written there.
void RaceChecker::check_against(const Access& access, int lane, const Shadow& shadow, size_t cell,
                                Ordering::Time empty_before) {
  const uint32_t bytes = lanes_below(1 << shadow.shift) << ((cell << shadow.shift) - access.offset(lane));
  const Stamp write = shadow.writes.as<Stamp>()[cell];
  if (write.time == kUnderWay)
    return doubt_read(access, lane, bytes, FindingKind::race, "race.copy_not_awaited"_id, write);
  if (conflicts(access, lane, write, empty_before))
    return reports_.read_after_write(access, lane, bytes, party_of(write, true));
  if (const auto unseen = write.is_strong ? unseen_atomic(access, shadow, cell) : std::nullopt)
    return reports_.read_after_write(access, lane, bytes, party_of(*unseen, true));
  if (manners_[access.site->instruction].is_read_only)
    doubt_read(access, lane, bytes, FindingKind::stale_read, "race.read_only_cache"_id, write);
}

void RaceChecker::check_writes(const Access& access, Shadow& shadow, Ordering::Time empty_before) {
  const int cells = access.site->bytes >> shadow.shift;
  const bool reads_shared =
      access.site->kind == ptx::MemoryUse::Kind::atomic && access.area.space == ptx::Space::shared;
  const int shift = shadow.shift;
  auto* const writes = shadow.writes.as<Stamp>();
  auto* const reads = shadow.reads.as<Stamp>();
  auto* const other_reads = shadow.other_reads.as<Stamp>();
  const auto [entered, barrier] = ordering_.settled_span();
  const bool is_asynchronous = access.site->is_asynchronous;
  Stamp warps_stamp = stamp_of(access, 0);
  if (is_asynchronous) warps_stamp.time = kUnderWay;

  for (const int lane : LanesOf(access.lanes)) {
    Stamp now = warps_stamp;
    now.thread += lane;
    const auto is_plainly_before = [&](Stamp it) {
      return it.time < empty_before ||
             (it.time >= entered && (it.time < barrier || (it.thread == now.thread && it.time != kUnderWay)));
    };
    const size_t first = access.offset(lane) >> shift;
    if (reads_shared && writes[first].time < empty_before)
      doubt_unwritten(watch_, access, lane, lanes_below(access.site->bytes));
    if (is_asynchronous)
      block_->copies.start(int(now.thread), {access.offset(lane), access.area.region}, access.site->bytes);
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
void RaceChecker::check_write(const Access& access, int lane, Shadow& shadow, size_t cell,
                              Ordering::Time empty_before) {
  const bool is_strong = access.site->is_strong;
  bool is_reported = false;
  const auto check = [&](Stamp earlier, bool wrote) {
    if (!conflicts(access, lane, earlier, empty_before)) return;
    if (!is_reported) reports_.write_after(access, lane, party_of(earlier, wrote), ordering_.barriers());
    reports_.note_reach(watch_.culprit(access, lane), party_of(earlier, wrote).who);
    is_reported = true;
  };

  const Stamp write = shadow.writes.as<Stamp>()[cell];
  if (write.time == kUnderWay) return report_now(access, lane, FindingKind::race, "race.copy_not_awaited"_id, write);
  check(write, true);
  if (is_strong || write.is_strong) {
    Stamp& beneath = shadow.beneath.as<Stamp>()[cell];
    if (write.is_strong && (is_strong ? !beneath.is_strong : unseen_atomic(access, shadow, cell).has_value()))
      check(beneath, true);
    const bool has_plain_beneath = beneath.time >= empty_before && !beneath.is_strong;
    if (!is_strong) {
      beneath = {};
    } else if (!write.is_strong || (!has_plain_beneath && write.time < ordering_.block_start())) {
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
