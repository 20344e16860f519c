#include "sim/checks/copies.h"

namespace warploom::checks {
namespace {

constexpr uint32_t kThreadsInAWarpgroup = 128;

// Shared memory's marks outlast their block.
Mark& current_mark(const Pages& marks, size_t cell, Time empty_before) {
  Mark& mark = marks.as<Mark>()[cell];
  if (mark.log != 0 && mark.time < empty_before) mark = {};
  return mark;
}

}  // namespace

void CopyChecker::block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) {
  for (const Topic topic : {Topic::accesses, Topic::synchronisation, Topic::asynchrony})
    attention.listen(topic, watch_.survey.has_operations);
}

void CopyChecker::fences(int /*warp*/, LaneMask /*lanes*/, int instruction) {
  const Manner& manner = watch_.survey.manners[instruction];
  if (manner.fences_global) global_fence_ = ordering_.tick();
  if (manner.fence == Manner::Fence::tensor_map) map_fence_ = ordering_.tick();
}

Extent CopyChecker::bytes_of_cell(const Area& area, size_t cell, const Extent& run) const {
  const int64_t first = int64_t(cell << shift_) - int64_t(area.address % 16);
  return {uint64_t(std::max<int64_t>(first, int64_t(run.first))), std::min<uint64_t>(first + (1 << shift_), run.end)};
}

CopyChecker::Ledger& CopyChecker::ledger_for(const Area& area) {
  Ledger& ledger = ledgers_[area];
  if (ledger.writers) return ledger;
  const size_t cells = cell_at(area, area.bytes) + 1;
  for (Pages* marks : {&ledger.writers, &ledger.readers, &ledger.other_readers})
    *marks = Pages(cells * sizeof(Mark), Pages::Use::sparse);
  ledger.touches = Pages(cells, Pages::Use::sparse);
  return ledger;
}

void CopyChecker::accesses(const Access& access) {
  using Kind = ptx::MemoryUse::Kind;
  if (access.site->is_asynchronous || !scope_.covers(access.area)) return;
  if (watch_.survey.manners[access.site->instruction].starts == AsyncKind::tensor_copy) check_map(access);
  const Ledger& ledger = ledgers_[access.area];
  if (!ledger.writers) return;
  check_access(access, ledger, ledger.writers, Stage::written);
  if (access.site->kind == Kind::load) return;
  check_access(access, ledger, ledger.readers, Stage::read);
  check_access(access, ledger, ledger.other_readers, Stage::read);
}

void CopyChecker::check_access(const Access& access, const Ledger& ledger, const Pages& marks, Stage stage) {
  const Touch touch = access.site->kind == ptx::MemoryUse::Kind::load ? was_read : was_written;
  const Time empty_before = stamps_.empty_before(access.area);
  Mark last{};
  LaneMask knowers = 0;
  for (const int lane : LanesOf(access.lanes)) {
    const size_t end = cell_at(access.area, access.offset(lane) + access.site->bytes - 1) + 1;
    for (size_t cell = cell_at(access.area, access.offset(lane)); cell < end; ++cell) {
      const Mark& mark = marks.as<Mark>()[cell];
      if (mark.time < empty_before) continue;
      ledger.touches.as<uint8_t>()[cell] |= touch;
      if (mark != last) knowers = agents_.knowers(last = mark, stage, access.warp, access.lanes);
      if (has_lane(knowers, lane) || (access.site->is_strong && manner_of(mark).reduces && stage == Stage::written))
        continue;
      const Extent common = bytes_of_cell(
          access.area, cell, {uint64_t(access.offset(lane)), uint64_t(access.offset(lane) + access.site->bytes)});
      reports_.access_is_early(access, lane, common, mark, stage);
    }
  }
}

// A map that the kernel itself has written is cached apart from other memory.
void CopyChecker::check_map(const Access& access) {
  const Shadow* shadow = stamps_.shadow_of(access.area);
  const Stamp write = shadow == nullptr ? Stamp() : shadow->writes.as<Stamp>()[access.origin >> shadow->shift];
  if (write.time != 0 && write.time >= map_fence_) reports_.map_is_unfenced(access, write);
}

void CopyChecker::starts(const AsyncOperation& operation) {
  const auto check = [&](Start& start, std::span<const Piece> pieces, auto use, std::optional<size_t> only) {
    for (const Piece& piece : pieces) {
      if (!scope_.covers(piece.area)) continue;
      for (const Extent& run : only ? piece.runs.subspan(*only, 1) : piece.runs) {
        if (!run.empty()) (this->*use)(start, piece.area, run);
      }
    }
  };
  const bool is_by_lane = operation.kind == AsyncKind::copy;
  size_t part = 0;
  for (const int lane : LanesOf(is_by_lane ? operation.lanes : lane_bit(first_lane(operation.lanes)))) {
    Start start{operation, agents_.mark_for(operation, lane), is_by_lane ? lane_bit(lane) : operation.lanes};
    const std::optional<size_t> only = is_by_lane ? std::optional(part++) : std::nullopt;
    check(start, operation.reads, &CopyChecker::read, only);
    check(start, operation.writes, &CopyChecker::write, only);
  }
}

bool CopyChecker::is_clear(Start& start, size_t which, const Mark& earlier, Stage stage) const {
  if (earlier.log == 0 || start.is_reported || earlier == start.cleared[which]) return true;
  start.is_reported = agents_.knowers(earlier, stage, start.operation.warp, start.lanes) == 0;
  start.cleared[which] = earlier;
  return !start.is_reported;
}

void CopyChecker::read(Start& start, const Area& area, const Extent& run) {
  const Ledger& ledger = ledger_for(area);
  const Time empty_before = stamps_.empty_before(area);
  const bool is_ordinary = start.operation.kind == AsyncKind::copy;  // and so its access has been checked
  for (size_t cell = cell_at(area, run.first); cell <= cell_at(area, run.end - 1); ++cell) {
    const Mark& writer = current_mark(ledger.writers, cell, empty_before);
    const bool is_new = writer != start.cleared[0];
    const auto place = [&] { return Place{int64_t(bytes_of_cell(area, cell, run).first), area.region}; };
    if (!is_ordinary && !is_clear(start, 0, writer, Stage::written))
      reports_.operation_is_early(start.mark, false, place(), writer, Stage::written);
    if (!is_ordinary && (!agents_.is_live(writer) || (ledger.touches.as<uint8_t>()[cell] & was_written) != 0)) {
      check_stamps(start, area, bytes_of_cell(area, cell, run), false);
    } else if (!is_ordinary && is_new && !start.is_reported && !start.lacks_a_fence &&
               manner_of(writer).starts == AsyncKind::copy) {
      start.lacks_a_fence = agents_.knowers(writer, Stage::fenced, start.operation.warp, start.lanes) == 0;
      if (start.lacks_a_fence) reports_.copy_is_unfenced(start.mark, place(), writer);
    }

    Mark& reader = current_mark(ledger.readers, cell, empty_before);
    const bool is_anothers = reader.thread / kThreadsInAWarpgroup != start.mark.thread / kThreadsInAWarpgroup ||
                             (reader.log != start.mark.log && !is_ordinary);
    if (reader.log != 0 && is_anothers) ledger.other_readers.as<Mark>()[cell] = reader;
    reader = start.mark;
  }
}

void CopyChecker::write(Start& start, const Area& area, const Extent& run) {
  const Ledger& ledger = ledger_for(area);
  const Time empty_before = stamps_.empty_before(area);
  if (area.space == ptx::Space::global) agents_.keep(start.mark);
  for (size_t cell = cell_at(area, run.first); cell <= cell_at(area, run.end - 1); ++cell) {
    Mark& writer = current_mark(ledger.writers, cell, empty_before);
    uint8_t& touch = ledger.touches.as<uint8_t>()[cell];
    const Extent bytes = bytes_of_cell(area, cell, run);
    const Place place{int64_t(bytes.first), area.region};
    const bool has_writer = agents_.is_live(writer);
    size_t which = 1;
    for (Mark* reader :
         {&current_mark(ledger.readers, cell, empty_before), &current_mark(ledger.other_readers, cell, empty_before)}) {
      if (!is_clear(start, which++, *reader, Stage::read))
        reports_.operation_is_early(start.mark, true, place, *reader, Stage::read);
      if (reader->log != 0) *reader = {};
    }
    const bool both_reduce = start.operation.reduces && has_writer && manner_of(writer).reduces;
    if (!both_reduce && !is_clear(start, 0, writer, Stage::written))
      reports_.operation_is_early(start.mark, true, place, writer, Stage::written);

    if (start.operation.kind != AsyncKind::copy &&
        (!has_writer || touch != 0 || manner_of(writer).starts == AsyncKind::copy)) {
      check_stamps(start, area, bytes, true);
      stamps_.settle(area, bytes);
    }
    writer = start.mark;
    touch = 0;
  }
}

bool CopyChecker::precedes(Stamp stamp, const Start& start, bool is_read) const {
  const int warp = start.operation.warp;
  Moment moment = Moment::of(stamp.time, stamp.thread);
  if (watch_.survey.manners[stamp.instruction].is_by_the_whole_warp) moment.lanes = kAllLanes;
  return ordering_.knowers(moment, warp, start.lanes) != 0 ||
         (is_read && agents_.precedes_a_known_product(moment, warp, start.lanes));
}

bool CopyChecker::is_fenced(Stamp stamp, const Start& start, const Area& area) const {
  if (start.operation.kind == AsyncKind::store) return true;
  if (area.space == ptx::Space::global) return stamp.time < global_fence_;
  Moment moment = Moment::of(stamp.time, stamp.thread);
  if (watch_.survey.manners[stamp.instruction].is_by_the_whole_warp) moment.lanes = kAllLanes;
  return ordering_.fenced_knowers(moment, start.operation.warp, start.lanes) != 0;
}

// An operation's bytes, against the ordinary accesses to them.
void CopyChecker::check_stamps(Start& start, const Area& area, const Extent& bytes, bool writes) {
  const Shadow* shadow = stamps_.shadow_of(area);
  if (shadow == nullptr) return;
  const Time empty_before = stamps_.empty_before(area);
  for (size_t cell = bytes.first >> shadow->shift; cell << shadow->shift < bytes.end && !start.is_reported; ++cell) {
    const Place place{int64_t(cell << shadow->shift), area.region};
    const Stamp write = shadow->writes.as<Stamp>()[cell];
    const bool is_ordinary = write.time >= empty_before && write.time != ordering_.cluster_start();
    if (is_ordinary && !(write.is_strong && start.operation.reduces)) {
      start.is_reported = !precedes(write, start, false);
      if (start.is_reported) return reports_.follows_an_access(start.mark, writes, place, write, true);
      if (!start.lacks_a_fence && !is_fenced(write, start, area)) {
        start.lacks_a_fence = true;
        reports_.store_is_unfenced(start.mark, writes, place, write);
      }
    }
    for (const Pages* reads : {&shadow->reads, &shadow->other_reads}) {
      const Stamp read = writes ? reads->as<Stamp>()[cell] : Stamp();
      if (read.time < empty_before || (read.is_strong && start.operation.reduces)) continue;
      start.is_reported = !precedes(read, start, true);
      if (!start.is_reported) continue;
      return write.time < empty_before && area.space == ptx::Space::shared
                 ? reports_.read_came_first(read, place, start.mark)
                 : reports_.follows_an_access(start.mark, true, place, read, false);
    }
  }
}

}  // namespace warploom::checks
