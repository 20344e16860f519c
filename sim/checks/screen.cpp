#include "sim/checks/screen.h"

namespace warploom::checks {

void Screen::doubt() {
  has_doubts_ = true;
  is_in_vain_ = true;
}

void Screen::block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) {
  if (!scope_.screens(space_)) return;
  if (std::exchange(has_a_block_, true)) doubt();
  if (round_ > std::numeric_limits<Mark>::max() / 2) {
    round_ = 0;
    pages_.clear();
    if (space_ == ptx::Space::shared) arrays_.clear();
  }
  first_round_ = round_ += kRound;
  attention.listen(space_ == ptx::Space::shared ? Topic::accesses : Topic::device_accesses);
  attention.listen(Topic::synchronisation);
}

void Screen::releases(const BarrierRelease& release) {
  if (release.is_whole_block) round_ += kRound;
  if (round_ < first_round_) doubt();
}

void Screen::block_ends() {
  has_a_block_ = false;
  for (Array& array : std::span(arrays_).first(space_ == ptx::Space::shared ? arrays_.size() : 0)) {
    array.marks_readers = array.mixes;
    array.written_cells = 0;
  }
  for (OpenPage& it : std::span(pages_).first(std::exchange(open_pages_, 0))) {
    PageBits& all = it.page->by_earlier_blocks;
    const auto of = [](const PageBits& bits, Kind kind) { return bits[size_t(kind)]; };
    const auto spoils = [&](const PageBits& ours, const PageBits& theirs) {
      return (of(ours, Kind::store) & (of(theirs, Kind::load) | of(theirs, Kind::store) | of(theirs, Kind::atomic))) |
             (of(ours, Kind::atomic) & of(theirs, Kind::load));
    };
    if ((spoils(it.by_this_block, all) | spoils(all, it.by_this_block)) != 0) doubt();
    for (size_t kind = 0; kind < all.size(); ++kind) all[kind] |= std::exchange(it.by_this_block[kind], 0);
    it.page->opened_as = 0;
  }
}

inline Screen::Array& Screen::array_of(const Access& access) {
  if (arrays_.size() <= size_t(access.area.region)) arrays_.resize(access.area.region + 1);
  Array& array = arrays_[access.area.region];
  if (array.state) return array;
  array.shift = std::min(std::countr_zero(unsigned(access.site->bytes)), 2);
  const uint64_t cells = divide_up(access.area.bytes, 1 << array.shift);
  array.state =
      Pages(space_ == ptx::Space::shared ? cells * sizeof(Cell) : divide_up(cells, kCellsInPage) * sizeof(Page));
  return array;
}

Screen::OpenPage& Screen::open(Page& page) {
  if (page.opened_as == 0) {
    page.opened_as = ++open_pages_;
    if (pages_.size() < open_pages_) pages_.emplace_back();
    pages_[open_pages_ - 1].page = &page;
  }
  return pages_[page.opened_as - 1];
}

template <Screen::Kind kKind>
bool Screen::use(Cell& cell, Mark round, int thread) {
  const Mark own = round + (kKind == Kind::atomic ? kAtomics : thread);
  const auto is_anothers = [=](Mark mark) { return Mark(mark >= round) & Mark(mark != own); };
  const Cell before = cell;
  if (kKind == Kind::load) cell.reader = is_anothers(before.reader) != 0 ? round + kSeveralReaders : own;
  if (kKind != Kind::load) cell.writer = own;
  return (is_anothers(before.writer) | (kKind == Kind::load ? 0 : is_anothers(before.reader))) == 0;
}

template <Screen::Kind kKind>
bool Screen::use_shared(const Access& access, Array& array) const {
  const Mark round = round_;
  const Mark first_round = first_round_;
  const int shift = array.shift;
  (kKind == Kind::load ? array.read_in : array.written_in) = round;
  array.mixes |= array.read_in == array.written_in;
  if (array.mixes && !array.marks_readers) return false;
  const bool marks = kKind != Kind::load || array.marks_readers;
  if (kKind == Kind::load && array.needs_no_look(access.area)) return true;

  bool is_clear = true;
  uint64_t unwritten = 0;
  Cell* const cells = array.state.as<Cell>();
  for (int part = 0; part << shift < access.site->bytes; ++part) {
    for (const int lane : LanesOf(access.lanes)) {
      Cell& cell = cells[(access.offset(lane) >> shift) + part];
      unwritten += uint64_t(cell.writer < first_round);
      if (marks) is_clear &= use<kKind>(cell, round, access.warp * kWarpSize + lane);
    }
  }
  array.written_cells += unwritten;
  // A write to part of a cell would make all of it look written.
  return is_clear && (kKind == Kind::store ? access.site->bytes >> shift > 0 : unwritten == 0);
}

template <Screen::Kind kKind>
bool Screen::use_global(const Access& access, const Array& array) {
  const Mark round = round_;
  const int shift = array.shift;
  const int count = std::max(access.site->bytes >> shift, 1);
  bool is_clear = true;
  Mark newest_writer = 0;
  for (LaneMask rest = access.lanes; rest != 0;) {
    const uint64_t number = (access.offset(first_lane(rest)) >> shift) / kCellsInPage;
    OpenPage& page = open(array.state.as<Page>()[number]);
    uint64_t firsts = 0;
    if (access.is_contiguous && access.site->bytes == 1 << shift) {  // a cell for each lane, so they go in vectors
      const int lane = first_lane(rest);
      const int first = int((access.offset(lane) >> shift) % kCellsInPage);
      const int lanes = std::min(kWarpSize - lane, kCellsInPage - first);
      Mark clashes = 0;
      for (int i = 0; i < lanes; ++i) {
        newest_writer = std::max(newest_writer, page.cells[first + i].writer);
        clashes |= Mark(!use<kKind>(page.cells[first + i], round, access.warp * kWarpSize + lane + i));
      }
      is_clear &= clashes == 0;
      page.by_this_block[size_t(kKind)] |= uint64_t{lanes_below(lanes)} << first;
      rest &= ~lanes_below(lane + lanes);
      continue;
    }
    for (const int lane : LanesOf(rest)) {
      const uint64_t first = (access.offset(lane) >> shift) - number * kCellsInPage;
      if (first >= kCellsInPage) break;
      firsts |= uint64_t{1} << first;
      rest &= rest - 1;
      for (Cell& cell : std::span(page.cells).subspan(first, count)) {
        newest_writer = std::max(newest_writer, cell.writer);
        is_clear &= use<kKind>(cell, round, access.warp * kWarpSize + lane);
      }
    }
    page.by_this_block[size_t(kKind)] |= firsts * lanes_below(count);
  }
  const Manner& manner = watch_.survey.manners[access.site->instruction];
  return is_clear && !manner.is_block_scoped && !(manner.is_read_only && newest_writer >= first_round_);
}

Patience Screen::patience_with(const Access& load) const {
  if (load.area.space != space_ || !scope_.covers(load.area) || has_doubts_) return Patience::whole_launch;
  const bool is_idle = space_ == ptx::Space::shared && arrays_[load.area.region].needs_no_look(load.area);
  return is_idle ? Patience::until_a_barrier : Patience::none;
}

void Screen::accesses(const Access& access) {
  if (access.area.space != space_ || !scope_.covers(access.area) || has_doubts_) return;
  Array& array = array_of(access);
  const auto use_as = [&]<Kind kKind> {
    if (!(space_ == ptx::Space::shared ? use_shared<kKind>(access, array) : use_global<kKind>(access, array))) doubt();
  };
  switch (access.site->kind) {
    case Kind::load: return use_as.operator()<Kind::load>();
    case Kind::store: return use_as.operator()<Kind::store>();
    case Kind::atomic: return use_as.operator()<Kind::atomic>();
  }
}

}  // namespace warploom::checks
