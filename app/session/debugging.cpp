#include "app/session/debugging.h"

#include <algorithm>

namespace warploom::app {
namespace {

constexpr int kDeepestTree = 64;
constexpr size_t kReadsInATree = 2000;

}  // namespace

struct Debugging::Desk {
  void open(const gpu::Compiler& compiler) {
    if (!subject) subject = make();
    if (!debugger && !tiles) tiles = debug::tile_code_of(*subject, compiler, progress);
    if (!debugger && !tiles) debugger.emplace(*subject, compiler, progress);
    if (debugger) debugger->report_to(progress);
  }

  debug::Debugger& threads() {
    if (!debugger) refuse("debug.has_no_threads"_id);
    return *debugger;
  }
  const debug::Walk& walk() { return threads().walk_of(position.block); }
  const debug::Stop& stop() { return walk().stops[position.stop]; }
  const std::string& own_file() const { return subject->job.request.files.front().name; }

  // With no thread given, the chosen one stays if it is there too.
  void move_to(const debug::Position& to, int thread = -1) {
    const debug::Stop& there = threads().walk_of(to.block).stops[to.stop];
    const int lane = seen.thread % kWarpSize;
    seen.thread =
        thread >= 0 ? thread : there.warp * kWarpSize + (has_lane(there.lanes, lane) ? lane : first_lane(there.lanes));
    position = to;
    call = 0;
  }

  void go_to_bookmark(uint64_t block, int warp, const debug::Bookmark& bookmark) {
    block = std::min(block, threads().shape().grid.volume() - 1);
    warp = std::clamp(warp, 0, threads().shape().warps_per_block() - 1);
    move_to({block, find_bookmark(threads().listing(), threads().walk_of(block), warp, bookmark).value_or(0)});
  }

  void ask(const debug::Question& question) {
    seen.history = std::make_shared<const debug::History>(threads().why(question, kDeepestTree, kReadsInATree));
  }

  std::function<debug::Subject()> make;
  std::optional<debug::Subject> subject;
  std::optional<debug::Debugger> debugger;
  std::shared_ptr<const Code> tiles;
  Progress* progress = nullptr;
  debug::Position position;
  size_t call = 0;
  Seen seen;
};

void Debugging::follow(const std::string& key, const std::function<debug::Subject()>& make) {
  if (std::exchange(key_, key) == key) return;
  background.cancel();
  desk_ = std::make_shared<Desk>(make);
  errands_.clear();
  is_new_ = true;
  seen_ = {.thread = seen_.thread};
  before_ = nullptr;
  problem_ = {};
  wants_sight_ = false;
}

void Debugging::forget() {
  background.cancel();
  key_.clear();
  errands_.clear();
  return_ = question_ = nullptr;
  seen_ = {};
  watches.clear();
  traps = {};
}

void Debugging::catch_up() {
  if (!std::exchange(is_new_, false)) return;
  if (return_) errands_.push_back(return_);
  if (question_) errands_.push_back(question_);
}

void Debugging::add(Errand errand) {
  catch_up();
  errands_.emplace_back([](Desk& desk) { desk.seen.notice = {}; });
  errands_.push_back(std::move(errand));
  poll();
}

// An errand that cannot be done leaves a notice. Only a kernel that cannot be debugged at all is a problem.
void Debugging::poll() {
  if (errands_.empty() || background.progress() != nullptr) return;
  const auto work = [this, desk = desk_, errands = std::exchange(errands_, {}), watched = watches,
                     thread = seen_.thread, looks = wants_sight_](Progress& progress) -> Background::Finish {
    desk->progress = &progress;
    desk->open(compiler_);
    desk->seen.thread = thread;
    for (const Errand& errand : errands) {
      try {
        errand(*desk);
      } catch (const InputError& error) {
        desk->seen.notice = error.message;
      }
    }
    if (looks && desk->debugger) {
      desk->seen.sight =
          std::make_shared<const debug::Sight>(desk->debugger->look(desk->position, desk->call, watched));
      desk->seen.bookmark = bookmark_of(desk->debugger->listing(), desk->walk(), desk->position.stop);
    }
    return [this, seen = desk->seen] {
      if (seen_.sight && seen.sight->position != seen_.sight->position) before_ = seen_.sight;
      seen_ = seen;
      if (!seen.sight) return;
      return_ = [block = seen.sight->position.block, warp = seen.sight->warp, bookmark = *seen.bookmark](Desk& other) {
        if (other.debugger) other.go_to_bookmark(block, warp, bookmark);
      };
    };
  };
  problem_ = {};
  background.start(work, [this](const Problem& problem) { problem_ = problem.message; });
}

void Debugging::refresh() {
  catch_up();
  errands_.emplace_back([](Desk&) {});
  poll();
}

const debug::History* Debugging::history() {
  if (is_new_ && question_) refresh();
  return seen_.history.get();
}

const debug::Sight* Debugging::sight() {
  if (!std::exchange(wants_sight_, true)) refresh();
  return seen_.sight.get();
}

Message Debugging::problem() const {
  const bool is_idle = errands_.empty() && background.progress() == nullptr;
  return problem_.empty() && is_idle && wants_sight_ && !seen_.sight ? "session.stopped"_id : problem_;
}

void Debugging::step(debug::Stride stride, int way) {
  add([=](Desk& desk) {
    if (const std::optional<int> next = debug::step(desk.walk(), desk.position.stop, stride, way))
      return desk.move_to({desk.position.block, *next});
    if (way > 0 && !desk.walk().is_whole)
      refuse("debug.too_long"_id, {{"block", desk.threads().shape().grid.name_of(desk.position.block)}});
    refuse(stride == debug::Stride::out       ? "debug.not_in_a_call"_id
           : stride == debug::Stride::round   ? "debug.no_round"_id
           : stride == debug::Stride::barrier ? "debug.no_barrier"_id
           : way > 0                          ? "debug.at_the_end"_id
                                              : "debug.at_the_start"_id);
  });
}

void Debugging::run_to_trap(int way) {
  add([way, all = traps](Desk& desk) {
    if (all.breakpoints.empty() && all.watchpoints.empty()) refuse("debug.no_traps"_id);
    const std::optional<debug::Hit> hit = desk.threads().run_to_trap(desk.position, way, all);
    if (!hit) refuse(way > 0 ? "debug.no_later_trap"_id : "debug.no_earlier_trap"_id);
    desk.move_to(hit->position, hit->thread);
    const std::string thread = desk.threads().shape().block.name_of(hit->thread);
    desk.seen.notice = hit->element.empty()
                           ? Message("debug.at_breakpoint"_id, {{"thread", thread}})
                           : Message("debug.at_watchpoint"_id, {{"thread", thread}, {"element", hit->element}});
  });
}

void Debugging::toggle_breakpoint(const std::string& file, int line) {
  const auto is_it = [&](const debug::Breakpoint& it) { return it.line == line && debug::is_same_file(it.file, file); };
  if (std::erase_if(traps.breakpoints, is_it) > 0) return;
  traps.breakpoints.push_back({file, line});
  add([=](Desk& desk) { desk.threads().listing().lines_at(file, line); });  // which says if the line has no code
}

void Debugging::go_to_warp(uint64_t block, int warp) {
  add([=](Desk& desk) {
    desk.go_to_bookmark(block, warp, bookmark_of(desk.threads().listing(), desk.walk(), desk.position.stop));
  });
}

void Debugging::go_to_line(const std::string& file, int line) {
  add([=](Desk& desk) {
    const std::optional<int> found =
        find_line(desk.walk(), desk.position.stop, desk.threads().listing().lines_at(file, line));
    if (!found) refuse("debug.never_runs"_id, {{"line", line}});
    desk.move_to({desk.position.block, *found});
  });
}

void Debugging::go_to_pass(uint64_t block, int warp, int line, int pass) {
  add([=](Desk& desk) {
    desk.go_to_bookmark(block, warp, {});
    if (line == 0) return;
    const std::optional<int> found = find_pass(desk.walk(), desk.stop().warp, kAllLanes,
                                               desk.threads().listing().lines_at(desk.own_file(), line), pass);
    if (!found) refuse("debug.never_runs"_id, {{"line", line}});
    desk.move_to({desk.position.block, *found});
  });
}

void Debugging::go_to(const debug::Writing& writing) {
  add([to = debug::Position{writing.block, std::max(writing.stop, 0)}, thread = writing.thread](Desk& desk) {
    desk.move_to(to, thread);
  });
}

void Debugging::go_to(const Finding& finding, int element_bytes) {
  add([=](Desk& desk) {
    const uint64_t block = finding.block.value_or(0);
    const int thread = finding.thread.value_or(0);
    desk.go_to_bookmark(block, thread / kWarpSize, {finding.line});
    desk.seen.notice = finding.message;
    const std::vector<bool> lines = desk.threads().listing().lines_at(finding.file, finding.line);
    std::optional<int> found;
    if (finding.index)
      found = desk.threads().find_access(block, thread, lines, *finding.index * element_bytes, element_bytes);
    // A launch that a mistake ends has got no further than that mistake.
    const bool ends_launch = finding.kind == FindingKind::assertion || finding.kind == FindingKind::trap;
    for (int pass = 1; !found || ends_launch; ++pass) {
      const std::optional<int> next =
          find_pass(desk.walk(), thread / kWarpSize, lane_bit(thread % kWarpSize), lines, pass);
      if (!next) break;
      found = next;
    }
    if (found) desk.move_to({block, *found}, thread);
  });
}

void Debugging::choose_call(size_t call) {
  add([=](Desk& desk) { desk.call = call; });
}

void Debugging::ask(const debug::Question& question) {
  question_ = nullptr;  // its time means nothing in another launch
  add([=](Desk& desk) { desk.ask(question); });
}

void Debugging::ask(const std::string& element) {
  add(question_ = [=](Desk& desk) { desk.ask(desk.threads().about(element, desk.position.block)); });
}

void Debugging::ask(size_t buffer, uint64_t index, bool goes_there) {
  add(question_ = [=](Desk& desk) {
    desk.seen.history = nullptr;
    const std::vector<Buffer>& buffers = desk.subject->job.buffers;
    if (buffer >= buffers.size() || index >= buffers[buffer].count) return;
    if (!desk.tiles) return desk.ask(desk.threads().about(buffer, index));
    desk.seen.history =
        std::make_shared<const debug::History>(tile_history(*desk.subject, *desk.tiles, buffer, index, desk.progress));
  });
  if (!goes_there) return;
  add([](Desk& desk) {
    if (!desk.debugger || !desk.seen.history) return;
    if (desk.seen.history->writes.empty()) refuse("debug.never_written"_id, {{"element", desk.seen.history->element}});
    const debug::Writing& last = desk.seen.history->writes.back();
    desk.move_to({last.block, std::max(last.stop, 0)}, last.thread);
    desk.seen.notice = {
        "debug.at_watchpoint"_id,
        {{"thread", desk.threads().shape().block.name_of(last.thread)}, {"element", desk.seen.history->element}}};
  });
}

void Debugging::drop_question() {
  question_ = nullptr;
  add([](Desk& desk) { desk.seen.history = nullptr; });
}

}  // namespace warploom::app
