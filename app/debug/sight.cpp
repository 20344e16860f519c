#include "app/debug/sight.h"

#include <algorithm>

#include "app/debug/evaluation.h"
#include "app/debug/ledger.h"
#include "app/debug/pinning.h"

namespace warploom::debug {
namespace {

using State = Table::Row::State;

constexpr size_t kElementsInACell = 16;
constexpr size_t kElementsOfMemory = 16384;
constexpr size_t kElementsAskedFor = 4096;

Formula named(std::string_view name) { return {Formula::Kind::name, std::string(name)}; }

// A Table with what fills it.
class Tabulator {
 public:
  Tabulator(const Replay& replay, const Atlas& atlas, Table& table) : replay_(replay), atlas_(atlas), table_(table) {}

  void add_watch(const std::string& text) {
    Table::Column& column = table_.columns.emplace_back(text);
    try {
      formulas_.push_back(parse_formula(text, replay_.listing(), atlas_.types()));
    } catch (const InputError& error) {
      formulas_.emplace_back();
      column.problem = error.message;
    }
  }

  // Returns those that belong to no one thread.
  std::vector<std::string> add_variables(int instruction) {
    std::vector<std::string> others;
    for (const int index : variables_at(replay_.listing(), instruction)) {
      const ptx::SourceVariable& it = replay_.listing().info().variables[index];
      if (it.name.starts_with(kAddressOf)) {
        others.emplace_back(users_name(it));
        continue;
      }
      const bool is_given = it.is_parameter || it.name.starts_with(kValueOf);
      table_.columns.push_back(
          {std::string(users_name(it)), is_given ? Table::Column::Kind::parameter : Table::Column::Kind::variable});
      formulas_.push_back(named(users_name(it)));
    }
    return others;
  }

  std::vector<Datum> values_in(const ThreadView& thread, size_t most_elements) {
    std::vector<Datum> values(formulas_.size());
    for (size_t i = 0; i < values.size(); ++i) {
      try {
        if (table_.columns[i].problem.empty()) values[i] = show(formulas_[i], thread, most_elements);
      } catch (const InputError& error) {
        table_.columns[i].problem = error.message;
      }
    }
    return values;
  }

 private:
  const Replay& replay_;
  const Atlas& atlas_;
  Table& table_;
  std::vector<Formula> formulas_;
};

int caller_of(const Walk& walk, int stop, size_t call) {
  for (; call > 0 && walk.stops[stop].caller >= 0; --call) stop = walk.stops[stop].caller;
  return stop;
}

class MomentVisitor final : public Visitor {
 public:
  MomentVisitor(const Replay& replay, const Atlas& atlas, const Walk& walk, Sight& sight,
                const std::vector<std::string>& watches)
      : replay_(replay),
        atlas_(atlas),
        sight_(sight),
        tabulator_(replay, atlas, sight.table),
        moment_(walk.stops[sight.position.stop].moment()) {
    for (const std::string& watch : watches) tabulator_.add_watch(watch);
    memory_ = tabulator_.add_variables(walk.stops[caller_of(walk, sight.position.stop, sight.call)].instruction);
    for (const ptx::SourceVariable& it : replay.listing().info().variables) {
      const ptx::Location& place = it.locations.front();
      if (it.scope >= 0) sight.other_names.emplace(users_name(it));
      if (it.scope < 0 && place.kind == ptx::Location::Kind::variable &&
          is_shared(replay.address_of_variable(place.index)) && std::ranges::count(memory_, it.name) == 0)
        memory_.push_back(it.name);
    }
    for (int thread = 0; thread < int(replay.shape().block.volume()); ++thread) sight.table.rows.push_back({thread});
    for (last_ = int(walk.stops.size()) - 1; walk.stops[last_].moment() != moment_;) --last_;
  }

  void stops(const LiveBlock& block, int index) override {
    const Stop& stop = block.walker.walk().stops[index];
    if (stop.moment() != moment_) return;
    const int frame = caller_of(block.walker.walk(), index, sight_.call);
    for (const int lane : LanesOf(replay_.shape().lanes_of_warp(stop.warp))) {
      Table::Row& row = sight_.table.rows[stop.warp * kWarpSize + lane];
      if (row.state == State::here) continue;
      row.state = has_lane(stop.lanes, lane)         ? State::here
                  : block.has_ended(stop.warp, lane) ? State::ended
                                                     : State::aside;
      row.time = Ledger::time_after(replay_.time());
      ThreadView thread(replay_, atlas_, block, lane, frame);
      if (row.state != State::here) thread.stand_aside();
      row.values = row.state == State::ended ? std::vector<Datum>() : tabulator_.values_in(thread, kElementsInACell);
    }
    if (index == sight_.position.stop) {
      const ThreadView thread(replay_, atlas_, block, first_lane(stop.lanes), frame);
      for (const std::string& name : memory_)
        sight_.memory.emplace_back(show(named(name), thread, kElementsOfMemory)).name = name;
    }
    if (index == last_) throw Enough();
  }

 private:
  const Replay& replay_;
  const Atlas& atlas_;
  Sight& sight_;
  Tabulator tabulator_;
  std::pair<int, int> moment_;
  std::vector<std::string> memory_;
  int last_ = 0;
};

class PassVisitor final : public Visitor {
 public:
  PassVisitor(const Replay& replay, const Atlas& atlas, const std::vector<bool>& lines, int pass, Table& table)
      : tabulator(replay, atlas, table),
        replay_(replay),
        atlas_(atlas),
        lines_(lines),
        table_(table),
        left_(replay.shape().block.volume(), pass) {}

  void stops(const LiveBlock& block, int index) override {
    const Stop& stop = block.walker.walk().stops[index];
    for (const int lane : LanesOf(lines_[stop.line] ? stop.lanes : 0)) {
      const int thread = stop.warp * kWarpSize + lane;
      if (--left_[thread] != 0) continue;
      if (table_.columns.empty() && table_.rows.empty()) tabulator.add_variables(stop.instruction);
      table_.rows.push_back(
          {thread, State::here, tabulator.values_in({replay_, atlas_, block, lane, index}, kElementsAskedFor)});
    }
    if (table_.rows.size() == left_.size()) throw Enough();
  }

  void leaves(LiveBlock& block) override {
    if (!block.walker.walk().is_whole && table_.rows.empty())
      refuse("debug.too_long"_id, {{"block", replay_.shape().grid.name_of(block.number())}});
  }

  Tabulator tabulator;

 private:
  const Replay& replay_;
  const Atlas& atlas_;
  const std::vector<bool>& lines_;
  Table& table_;
  std::vector<int> left_;  // by thread
};

}  // namespace

Sight look_at(Replay& replay, const Atlas& atlas, const Walk& walk, int stop, size_t call,
              const std::vector<std::string>& watches) {
  const Listing& listing = replay.listing();
  Sight sight{{walk.block, stop},
              walk.stops[stop].warp,
              walk.stops[stop].warp * kWarpSize + first_lane(walk.stops[stop].lanes),
              walk.loop_round(walk.stops[stop]).number};
  for (int at = stop; at >= 0; at = walk.stops[at].caller) {
    const Line& line = listing.lines()[walk.stops[at].line];
    const ptx::SourceScope& frame = listing.info().scopes[line.frame];
    sight.calls.push_back({frame.function, listing.file_of(walk.stops[at].line), line.place.line, frame.inlinings > 0});
  }
  sight.call = std::min(call, sight.calls.size() - 1);
  MomentVisitor visitor(replay, atlas, walk, sight, watches);
  replay.visit(walk.block, visitor);
  return sight;
}

Table look_at_pass(Replay& replay, const Atlas& atlas, uint64_t block, const std::vector<bool>& lines, int pass,
                   const std::vector<std::string>& expressions) {
  Table table;
  PassVisitor visitor(replay, atlas, lines, pass, table);
  for (const std::string& text : expressions) visitor.tabulator.add_watch(text);
  replay.visit(block, visitor);
  std::ranges::sort(table.rows, {}, &Table::Row::thread);
  return table;
}

}  // namespace warploom::debug
