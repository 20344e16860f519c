#include "app/debug/traps.h"

#include <algorithm>

#include "app/debug/evaluation.h"
#include "sim/core/text.h"

namespace warploom::debug {
namespace {

// Gathers the hits of one block after another. It keeps those of the first block that has any, or of the last.
class Trapper final : public Visitor {
 public:
  Trapper(const Replay& replay, const Atlas& atlas, const Traps& traps) : replay_(replay), atlas_(atlas) {
    for (const Breakpoint& it : traps.breakpoints) {
      breaks_.push_back({replay.listing().lines_at(it.file, it.line)});
      if (!trimmed(it.condition).empty())
        breaks_.back().condition = parse_formula(it.condition, replay.listing(), atlas.types());
    }
    for (const Watchpoint& it : traps.watchpoints)
      watches_.emplace_back(find_element(replay, atlas, it.element), it.block);
  }

  std::vector<Hit> search(Replay& replay, uint64_t first, uint64_t end, bool wants_first) {
    wants_first_ = wants_first;
    open_.clear();
    kept_.clear();
    if (first < end) replay.visit(first, end, *this);
    std::ranges::stable_sort(kept_, {}, [](const Hit& it) { return it.position.stop; });
    return kept_;
  }

  // A watchpoint in shared memory can be met in only one block.
  bool reaches_other_blocks() const {
    return !breaks_.empty() ||
           std::ranges::any_of(watches_, [](const auto& it) { return !is_shared(it.first.address); });
  }

  void stops(const LiveBlock& block, int index) override {
    const Stop& stop = block.walker.walk().stops[index];
    for (const Break& it : breaks_) {
      for (const int lane : LanesOf(it.lines[stop.line] ? stop.lanes : 0)) {
        if (it.condition && !holds(*it.condition, {replay_, atlas_, block, lane, index})) continue;
        open_[block.number()].push_back({{block.number(), index}, stop.warp * kWarpSize + lane});
        return;
      }
    }
  }

  void accesses(const LiveBlock& block, const Access& access) override {
    if (access.site->kind == ptx::MemoryUse::Kind::load || access.area.space == ptx::Space::local) return;
    for (const int lane : LanesOf(watches_.empty() ? 0 : access.lanes))
      note_write(block, access.warp, lane, access.area.address + access.offset(lane), access.site->bytes);
  }

  void copies_in_bulk(const LiveBlock& block, const AsyncOperation& operation) override {
    for (const Piece& piece : operation.writes) {
      for (const Extent& run : piece.runs)
        note_write(block, operation.warp, first_lane(operation.lanes), piece.area.address + run.first,
                   run.end - run.first);
    }
  }

  void leaves(LiveBlock& block) override {
    const auto found = open_.extract(block.number());
    if (found.empty() || (wants_first_ && !kept_.empty())) return;
    kept_ = std::move(found.mapped());
    if (wants_first_) throw Enough();
  }

 private:
  struct Break {
    std::vector<bool> lines;
    std::optional<Formula> condition;
  };

  static bool holds(const Formula& condition, const ThreadView& thread) try {
    return is_true(condition, thread);
  } catch (const Absent&) {
    return false;
  }

  void note_write(const LiveBlock& block, int warp, int lane, uint64_t address, uint64_t bytes) {
    for (const auto& [element, owner] : watches_) {
      const bool overlaps = address < element.address + element.type->bytes && element.address < address + bytes;
      if (overlaps && (!is_shared(address) || owner == block.number()) && block.walker.stop_of(warp, lane) >= 0)
        open_[block.number()].push_back(
            {{block.number(), block.walker.stop_of(warp, lane)}, warp * kWarpSize + lane, element.name});
    }
  }

  const Replay& replay_;
  const Atlas& atlas_;
  std::vector<Break> breaks_;
  std::vector<std::pair<Object, uint64_t>> watches_;
  bool wants_first_ = true;
  std::map<uint64_t, std::vector<Hit>> open_;  // by block
  std::vector<Hit> kept_;
};

// Every warp is shown at once, so a breakpoint that stops this warp at some moment does not stop the others there too.
std::optional<Hit> next_in_block(std::vector<Hit> hits, const Walk& walk, int from, int way) {
  const Stop& here = walk.stops[from];
  std::set<std::pair<int, int>> own;
  for (const Hit& it : hits) {
    if (walk.stops[it.position.stop].warp == here.warp) own.insert(walk.stops[it.position.stop].moment());
  }
  if (way < 0) std::ranges::reverse(hits);
  const auto found = std::ranges::find_if(hits, [&](const Hit& it) {
    const Stop& stop = walk.stops[it.position.stop];
    const bool is_repeat = stop.warp != here.warp ? own.contains(stop.moment()) : stop.moment() == here.moment();
    return (it.position.stop - from) * way > 0 && (!is_repeat || !it.element.empty());
  });
  return found == hits.end() ? std::nullopt : std::optional(*found);
}

class AccessFinder final : public Visitor {
 public:
  AccessFinder(int thread, const std::vector<bool>& lines, int64_t offset, int bytes)
      : thread_(thread), lines_(lines), offset_(offset), bytes_(bytes) {}

  void accesses(const LiveBlock& block, const Access& access) override {
    const int lane = thread_ % kWarpSize;
    if (access.area.space != ptx::Space::local && has_lane(access.lanes, lane))
      strays(block, access.warp, lane, {access.offset(lane), access.area.region});
  }

  void strays(const LiveBlock& block, int warp, int lane, Place place) override {
    const int stop = block.walker.stop_of(warp, lane);
    if (warp * kWarpSize + lane != thread_ || stop < 0 || !lines_[block.walker.walk().stops[stop].line]) return;
    if (place.offset < offset_ || place.offset >= offset_ + bytes_) return;
    found = stop;
    throw Enough();
  }

  std::optional<int> found;

 private:
  int thread_;
  const std::vector<bool>& lines_;
  int64_t offset_;
  int bytes_;
};

}  // namespace

Object find_element(const Replay& replay, const Atlas& atlas, const std::string& text) try {
  const Value value = evaluate(parse_formula(text, replay.listing(), atlas.types()), ThreadView(replay, atlas));
  if (!value.address || !value.type->is_scalar()) refuse("why.not_an_element"_id, {{"text", text}});
  const std::optional<Object> whole = atlas.near(*value.address);
  if (!whole || !whole->holds(*value.address)) refuse("why.outside"_id, {{"element", text}});
  return {text, *value.address, value.type};
} catch (const Absent&) {
  refuse("why.not_an_element"_id, {{"text", text}});
}

std::optional<Hit> find_hit(Replay& replay, const Atlas& atlas, const Traps& traps, const Walk& walk, int from,
                            int way) {
  Trapper trapper(replay, atlas, traps);
  const uint64_t turn = replay.shape().turn_of(walk.block);
  if (auto hit = next_in_block(trapper.search(replay, turn, turn + 1, true), walk, from, way)) return hit;
  if (!trapper.reaches_other_blocks()) return std::nullopt;
  const std::vector<Hit> hits = way > 0 ? trapper.search(replay, turn + 1, replay.shape().grid.volume(), true)
                                        : trapper.search(replay, 0, turn, false);
  return hits.empty() ? std::nullopt : std::optional(way > 0 ? hits.front() : hits.back());
}

std::optional<int> find_access(Replay& replay, uint64_t block, int thread, const std::vector<bool>& lines,
                               int64_t offset, int bytes) {
  AccessFinder finder(thread, lines, offset, bytes);
  replay.visit(block, finder);
  return finder.found;
}

}  // namespace warploom::debug
