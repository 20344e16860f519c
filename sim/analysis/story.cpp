#include "sim/analysis/story.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

using ptx::Control;

Message action_of(const ptx::Instruction& instruction) {
  if (const auto use = ptx::memory_use_of(instruction))
    return std::array{"story.load"_id, "story.store"_id, "story.atomic"_id}[int(use->kind)];
  switch (ptx::control_of(instruction)) {
    case Control::branch: return instruction.guard ? "story.branch"_id : Message();
    case Control::table_branch: return "story.switch"_id;
    case Control::call: return "story.call"_id;
    case Control::leave:
    case Control::exit: return "story.return"_id;
    case Control::barrier: return instruction.is(ptx::Opcode::wgmma) ? Message() : "story.barrier"_id;
    case Control::warp_sync: return "story.exchange"_id;
    default: return {};
  }
}

bool is_plumbing(const ptx::Instruction& it) {
  return it.space() == ptx::Space::param || it.is(ptx::Opcode::cvta) || it.is(ptx::Opcode::mov) ||
         (it.is(ptx::Opcode::bra) && !it.guard);
}

// For each event, the lanes that still have more to do than to leave.
std::vector<LaneMask> lanes_with_work_left(const Kernel& kernel, const WarpDetail& warp) {
  std::vector<LaneMask> left(warp.events.size() + 1);
  for (size_t i = warp.events.size(); i-- > 0;) {
    const ptx::Instruction& instruction = kernel.instruction(warp.events[i].instruction);
    const bool leaves = (instruction.is(ptx::Opcode::ret) && instruction.function == kernel.flow.kernel) ||
                        instruction.is(ptx::Opcode::exit);
    left[i] = left[i + 1] | (leaves || is_plumbing(instruction) ? 0 : warp.events[i].active);
  }
  return left;
}

struct Splits {
  uint64_t serialised = 0;
  uint64_t masked = 0;
  int line = 0;  // of the first that serialised, or else masked
  LaneMask leaving = 0;
  int leaving_line = 0;
  LaneMask only_masked = 0;  // the lanes whose last split was a predicate

  void add(int at_line, LaneMask active, LaneMask taking, LaneMask have_work, bool is_predicated) {
    if (taking == 0 || taking == active) return;
    only_masked = is_predicated ? only_masked | active : only_masked & ~active;
    if ((taking & have_work) == 0 || (active & ~taking & have_work) == 0) {
      if (leaving == 0) leaving_line = at_line;
      leaving |= active & ~have_work;
      return;
    }
    if (serialised == 0 && (!is_predicated || masked == 0)) line = at_line;
    ++(is_predicated ? masked : serialised);
  }
};

Message summarise(const Splits& splits, const std::vector<StoryRow>& rows, LaneMask lanes) {
  Message leaving;
  if (splits.leaving != 0)
    leaving = {"story.leaves_early"_id, {{"lanes", lane_count(splits.leaving)}, {"line", splits.leaving_line}}};
  if (splits.serialised == 1) return sentences({leaving, {"story.splits_once"_id, {{"line", splits.line}}}});
  if (splits.serialised > 1)
    return sentences({leaving, {"story.splits"_id, {{"times", splits.serialised}, {"line", splits.line}}}});
  if (splits.masked > 0) return sentences({leaving, {"story.only_masks"_id, {{"line", splits.line}}}});
  if (splits.leaving != 0) return sentences({leaving, "story.not_serialised"_id});
  const bool masks = std::ranges::any_of(rows, [](const StoryRow& row) { return row.masked != 0; });
  return {masks ? "story.one_path_but_skips"_id : "story.one_path"_id, {{"lanes", lane_count(lanes)}}};
}

}  // namespace

size_t Story::row_of(int event) const {
  return std::min<size_t>(std::ranges::lower_bound(rows, event, {}, &StoryRow::event) - rows.begin(), rows.size() - 1);
}

std::optional<int> find_round(const Story& story, const WarpDetail& warp, int line, int round) {
  const auto best = std::ranges::min_element(story.rows, {}, [&](const StoryRow& row) {
    return std::tuple(row.line != line, warp.events[row.event].places == Event::kNone, row.action.empty());
  });
  bool is_counted = false;
  for (const StoryRow& row : story.rows) {
    const bool is_like = row.line == line && row.action == best->action;
    if (is_like && !is_counted && --round == 0) return row.event;
    is_counted = row.line == line && !row.repeats_loop && (is_counted || is_like);
  }
  return std::nullopt;
}

Story tell_story(const Kernel& kernel, const WarpDetail& warp, LaneMask lanes) {
  const std::vector<LaneMask> has_work = lanes_with_work_left(kernel, warp);
  Story story;
  Splits splits;
  size_t open = 0;  // rows from here on are arithmetic that may be merged with more of its line
  for (int i = 0; i < int(warp.events.size()); ++i) {
    const Event& event = warp.events[i];
    const ptx::Instruction& instruction = kernel.instruction(event.instruction);
    if (is_plumbing(instruction)) continue;
    if (open < story.rows.size() && story.rows[open].active != event.active) open = story.rows.size();
    const auto merged =
        std::ranges::remove(std::span(story.rows).subspan(open), instruction.source.line, &StoryRow::line);
    story.rows.resize(story.rows.size() - merged.size());

    const LaneMask idle = has_work[i] & ~event.active;
    StoryRow& row = story.rows.emplace_back(i, instruction.source.line, action_of(instruction), false, event.active,
                                            idle & splits.only_masked, idle & ~splits.only_masked);
    if (instruction.is(ptx::Opcode::ret) && (row.active & ~splits.leaving) != 0) row.active &= ~splits.leaving;
    // The compiler's own tests round an unrolled loop would each take a row, so only a branch that splits or repeats
    // does.
    const bool is_jump = instruction.is(ptx::Opcode::bra);
    row.repeats_loop = is_jump && event.executed != 0 &&
                       ptx::branch_targets(*kernel.module, event.instruction).front() <= event.instruction;
    if (is_jump ? row.repeats_loop || (event.executed != 0 && event.executed != event.active) : !row.action.empty())
      open = story.rows.size();
    if (ptx::memory_use_of(instruction)) row.masked |= std::exchange(row.active, event.executed) & ~event.executed;
    if (!instruction.is(ptx::Opcode::bra) && !instruction.is(ptx::Opcode::brx)) continue;

    const bool by_table = instruction.is(ptx::Opcode::brx) && size_t(i) + 1 < warp.events.size();
    splits.add(row.line, event.active, by_table ? warp.events[i + 1].active & event.active : event.executed,
               has_work[i + 1], kernel.lowering[event.instruction].predicated);
  }
  story.summary = summarise(splits, story.rows, lanes);
  return story;
}

LaneMask working_lanes(const Kernel& kernel, const WarpDetail& warp, LaneMask lanes) {
  LaneMask working = 0;
  for (size_t i = 0; i < warp.events.size() && working != lanes; ++i)
    working |= warp.events[i].places != Event::kNone ? warp.events[i].executed : 0;
  bool has_accesses = working != 0;
  if (!has_accesses)
    kernel.flow.for_each_instruction(
        [&](int i) { has_accesses |= ptx::memory_use_of(kernel.instruction(i)).value_or(ptx::MemoryUse{}).bytes > 0; });
  return has_accesses ? working : lanes;
}

int matching_event(const WarpDetail& warp, int event, const WarpDetail& other) {
  if (size_t(event) >= warp.events.size()) return -1;
  const Event& wanted = warp.events[event];
  const LaneMask lane = wanted.active & (0 - wanted.active);
  const auto is_like = [&](const Event& it) { return it.instruction == wanted.instruction && (it.active & lane) != 0; };
  auto earlier = std::count_if(warp.events.begin(), warp.events.begin() + event, is_like);
  const auto found = std::ranges::find_if(other.events, [&](const Event& it) { return is_like(it) && earlier-- == 0; });
  return found == other.events.end() ? -1 : int(found - other.events.begin());
}

int nearest_access(const WarpDetail& warp, int event) {
  int nearest = -1;
  for (int i = 0; i < int(warp.events.size()) && (nearest < 0 || nearest < event); ++i)
    nearest = warp.events[i].places != Event::kNone ? i : nearest;
  return nearest;
}

}  // namespace warploom::analysis
