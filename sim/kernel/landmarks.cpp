#include "sim/kernel/landmarks.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "sim/ptx/roles.h"
#include "sim/sass/kinds.h"

namespace warploom {
namespace {

using Trust = Landmark::Trust;

// One kind of machine instruction that one PTX instruction became. Finding it again finds another copy.
struct Mark {
  Landmark found;
  bool is_one_for_one = false;  // a copy never has two of it, though ptxas may have merged some away
  int origin = 0;

  void add(int stretch, bool is_guarded) {
    if (found.copies.empty() || found.copies.back().stretch != stretch) found.copies.push_back({stretch, 0, false});
    ++found.copies.back().count;
    found.copies.back().is_guarded |= is_guarded;
  }
  bool is_in(int stretch) const { return std::ranges::count(found.copies, stretch, &Landmark::Copies::stretch) > 0; }
};
using Marks = std::map<std::pair<int, unsigned>, Mark>;  // by origin and opcode

// Accesses and barriers stay where they were written. Counters and addresses do not, and a wide
// integer takes two like instructions, so they say least.
Trust trust_in(const ptx::Instruction& origin, sass::Kind kind) {
  using enum sass::Kind;
  if (kind == barrier || (kind == call && origin.is(ptx::Opcode::call))) return Trust::barrier;
  // The line table has no rows for textures, so they seem to come from whatever stands before them.
  if (touches_memory(kind) && kind != texture && (kind == shuffle || ptx::memory_use_of(origin))) return Trust::access;
  // Its condition may be worked out long before.
  if (kind == branch && origin.is(ptx::Opcode::bra) && origin.guard) return Trust::branch;
  if (kind == move || kind == uniform || kind >= branch || kind == load_constant || kind == read_special_register ||
      touches_memory(kind))
    return Trust::bookkeeping;
  const bool is_wide_integer =
      !origin.types.empty() && is_integer(origin.types.back()) && bytes_of(origin.types.back()) == 8;
  const bool adds_constant =
      origin.is(ptx::Opcode::add) && !origin.operands.empty() && origin.operands.back().is(ptx::Operand::Kind::integer);
  const bool counts = is_wide_integer || adds_constant || origin.is(ptx::Opcode::setp) || origin.is(ptx::Opcode::bra);
  return counts ? Trust::counting : Trust::arithmetic;
}

bool is_one_for_one(const ptx::Instruction& origin, const sass::Instruction& it, Trust trust) {
  using enum ptx::Opcode;
  if (trust == Trust::barrier) return true;
  if (const auto use = ptx::memory_use_of(origin); use && trust == Trust::access) {
    if (origin.is(ld) || origin.is(st)) return it.access_bytes() >= use->bytes;
    return !origin.is(wmma) && kind_of(it) != sass::Kind::shuffle;
  }
  if (trust == Trust::access) return origin.is(shfl);
  const sass::Kind kind = kind_of(it);
  const bool is_float = kind >= sass::Kind::fp32 && kind <= sass::Kind::fma64 && !origin.types.empty() &&
                        !is_integer(origin.types.back());
  return is_float && (origin.is(add) || origin.is(sub) || origin.is(mul) || origin.is(fma) || origin.is(mad));
}

// Of a mark that is not one for one. The versions of an unrolled loop usually end with a single turn.
int instructions_in_one_copy(const Landmark& landmark, const ptx::Instruction& origin) {
  if (landmark.copies.size() == 1 && landmark.trust == Trust::arithmetic && !origin.is(ptx::Opcode::wmma)) return 1;
  int common = 0;
  for (const Landmark::Copies& it : landmark.copies) common = std::gcd(common, it.count);
  return common;
}

// Part of a long instruction, such as a division's reciprocal, may also stand before the loop.
void keep_usual_places(std::vector<const Mark*>& marks) {
  const auto places = [](const Mark* it) { return it->found.copies.size(); };
  const size_t fewest = places(std::ranges::min(marks, {}, places));
  if (4 * std::ranges::count(marks, fewest, places) >= std::ssize(marks))
    std::erase_if(marks, [&](const Mark* it) { return places(it) != fewest; });
}

class Surveyor {
 public:
  Surveyor(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code, const sass::Graph& graph)
      : module_(module), flow_(flow), code_(code), graph_(graph), marks_(flow.segments.size()) {}

  void gather(std::span<const int> origins) {
    std::set<int> left_out{sass::Stretch::kNone};
    for (const sass::Stretch& stretch : graph_.stretches) {
      if (calls_helper(module_, stretch, origins)) left_out.insert(stretch.callees.front());
    }
    for (size_t i = 0; i < code_.instructions.size(); ++i) {
      const int stretch = graph_.stretch_of[i];
      if (origins[i] >= 0 && !left_out.contains(graph_.stretches[stretch].routine))
        add(code_.instructions[i], origins[i], stretch);
    }
  }

  Landmark landmark_of(int segment) const {
    if (marks_[segment].empty()) return {};
    const std::vector<const Mark*> marks = best_marks(segment);
    // Those that are one for one can only have become fewer. The others may be too few or too many.
    const Mark& mark = marks.back()->is_one_for_one ? *marks.back() : *marks[(marks.size() - 1) / 2];
    Landmark landmark = mark.found;
    const ptx::Instruction& origin = module_.instructions[mark.origin];
    const bool may_repeat = (flow_.nest.depth_of(segment) > 0 || origin.function != flow_.kernel) &&
                            (mark.is_one_for_one || landmark.copies.size() > 1 || !is_mostly_single(segment));
    const int in_one_copy = mark.is_one_for_one ? 1 : instructions_in_one_copy(landmark, origin);
    for (Landmark::Copies& copies : landmark.copies)
      copies.count = may_repeat ? std::max(copies.count / in_one_copy, turns_by_bytes(segment, mark, copies)) : 1;
    // ptxas may start a loop with a guarded turn, for a count that makes no sense.
    if (is_in_every_turn(flow_, segment) && !std::ranges::all_of(landmark.copies, &Landmark::Copies::is_guarded))
      std::erase_if(landmark.copies, [&](const auto& it) { return it.is_guarded && !is_in_loop(it.stretch, segment); });
    return landmark;
  }

 private:
  void add(const sass::Instruction& it, int origin, int stretch) {
    const ptx::Instruction& source = module_.instructions[origin];
    const sass::Kind kind = kind_of(it);
    // An exit stands wherever any lane may leave, and padding follows the last one.
    if (kind == sass::Kind::exit || kind == sass::Kind::converge || kind == sass::Kind::other) return;
    if (ptx::control_of(source) == ptx::Control::leave && kind != sass::Kind::leave) return;
    Mark& mark = marks_[flow_.segment_of[origin]][{origin, it.opcode()}];
    const Trust trust = trust_in(source, kind);
    mark.is_one_for_one = (mark.found.copies.empty() || mark.is_one_for_one) && is_one_for_one(source, it, trust);
    mark.found.trust = std::max(mark.found.trust, trust);
    mark.origin = origin;
    if (trust == Trust::access) accessing_.insert(origin);
    mark.add(stretch, it.is_guarded() && kind != sass::Kind::branch);
  }

  bool is_in_loop(int stretch, int segment) const {
    return graph_.nest.depth_of(stretch) >= flow_.nest.depth_of(segment);
  }

  // Where most of a segment stands. What ptxas moved out of a loop is not at home.
  int home_of(int segment) const {
    std::map<int, int> weights;
    for (const auto& [key, mark] : marks_[segment]) {
      for (const Landmark::Copies& it : mark.found.copies) weights[it.stretch] += 1 << 2 * int(mark.found.trust);
    }
    const auto worth = [&](const auto& it) {
      return std::pair(std::min(graph_.nest.depth_of(it.first), flow_.nest.depth_of(segment)), it.second);
    };
    return std::ranges::max_element(weights, {}, worth)->first;
  }

  // Of the marks at home, the most telling sort, from the fewest copies to the most.
  std::vector<const Mark*> best_marks(int segment) const {
    const int home = home_of(segment);
    std::vector<const Mark*> marks;
    for (const auto& [key, mark] : marks_[segment]) {
      if (mark.is_in(home)) marks.push_back(&mark);
    }
    const auto sort_of = [](const Mark* it) { return it->is_one_for_one ? INT32_MAX : int(it->found.trust); };
    const int best = sort_of(std::ranges::max(marks, {}, sort_of));
    std::erase_if(marks, [&](const Mark* it) { return sort_of(it) != best; });
    if (!marks.front()->is_one_for_one) keep_usual_places(marks);
    std::ranges::stable_sort(marks, {}, [](const Mark* it) { return std::pair(it->found.total(), it->found.trust); });
    if (has_a_stray_load(marks)) marks.pop_back();
    return marks;
  }

  // Where ptxas regroups a loop's loads, it may put two of a turn down to one line. Its arithmetic then has fewer
  // copies.
  bool has_a_stray_load(const std::vector<const Mark*>& marks) const {
    if (marks.size() < 3 || !module_.instructions[marks.back()->origin].is(ptx::Opcode::ld)) return false;
    const int others = marks[marks.size() - 2]->found.total();
    return marks.back()->found.total() > others && std::ranges::any_of(marks, [&](const Mark* it) {
             return it->found.trust == Trust::arithmetic && it->found.total() == others;
           });
  }

  // Unrolling leaves only a loop's few counters single. With many more, a mark that stands twice is no second turn.
  bool is_mostly_single(int segment) const {
    constexpr int kMostCounters = 6;
    int single = 0;
    int repeated = 0;
    for (const auto& [key, mark] : marks_[segment]) {
      if (mark.found.trust >= Trust::counting) ++(mark.found.total() == 1 ? single : repeated);
    }
    return single > std::max(kMostCounters, repeated);
  }

  // One wide access may serve several turns of a loop. With no arithmetic to count them by, the bytes tell.
  int turns_by_bytes(int segment, const Mark& mark, const Landmark::Copies& copies) const;

  const ptx::Module& module_;
  const ptx::Flow& flow_;
  const sass::Code& code_;
  const sass::Graph& graph_;
  std::vector<Marks> marks_;  // by segment
  std::set<int> accessing_;   // PTX instructions that became an access
};

int Surveyor::turns_by_bytes(int segment, const Mark& mark, const Landmark::Copies& copies) const {
  const ptx::Instruction& origin = module_.instructions[mark.origin];
  const auto is_arithmetic = [](const auto& it) {
    return it.second.is_one_for_one && it.second.found.trust == Trust::arithmetic;
  };
  if ((!origin.is(ptx::Opcode::ld) && !origin.is(ptx::Opcode::st)) || flow_.nest.depth_of(segment) == 0 ||
      std::ranges::any_of(marks_[segment], is_arithmetic))
    return 1;
  std::set<int64_t> lines;
  int written = 0;
  for (int other = 0; other < int(flow_.segments.size()); ++other) {
    if (flow_.nest.loop_of[other] != flow_.nest.loop_of[segment]) continue;
    for (int i = flow_.segments[other].first; i < flow_.segments[other].end; ++i) {
      const ptx::Instruction& it = module_.instructions[i];
      if (it.opcode != origin.opcode || it.space() != origin.space() || !ptx::memory_use_of(it)) continue;
      // One of a later segment may have been merged into these.
      if (other != segment && accessing_.contains(i)) continue;
      written += ptx::memory_use_of(it)->bytes;
      lines.insert(it.ptx_line);
    }
  }
  int moved = 0;
  for (int i = graph_.stretches[copies.stretch].first; i < graph_.stretches[copies.stretch].end; ++i) {
    const sass::Instruction& it = code_.instructions[i];
    if (touches_memory(kind_of(it)) && !it.is_local_access() && lines.contains(it.ptx_line)) moved += it.access_bytes();
  }
  return moved / std::max(written, 1);
}

// A loop that has one copy of an access was not unrolled. If arithmetic there seems to have more, it is a row of like
// instructions, as for an array that is kept in registers.
void count_once_beside_single_accesses(const ptx::Flow& flow, std::vector<Landmark>& landmarks) {
  std::set<int> loops;
  for (size_t segment = 0; segment < landmarks.size(); ++segment) {
    if (landmarks[segment].trust >= Trust::access && landmarks[segment].total() == 1)
      loops.insert(flow.nest.loop_of[segment]);
  }
  for (size_t segment = 0; segment < landmarks.size(); ++segment) {
    Landmark& it = landmarks[segment];
    if (flow.nest.depth_of(int(segment)) > 0 && loops.contains(flow.nest.loop_of[segment]) &&
        it.trust < Trust::access && it.copies.size() == 1)
      it.copies.front().count = 1;
  }
}

// An unrolled loop counts and branches once for all its turns. A segment that does no more than that is
// passed on the way, and the others show how many turns there were.
void drop_loop_counters(const ptx::Flow& flow, std::vector<Landmark>& landmarks) {
  std::map<int, std::vector<Landmark*>> by_loop;
  for (int segment = 0; segment < int(landmarks.size()); ++segment) {
    if (is_in_every_turn(flow, segment)) by_loop[flow.nest.loop_of[segment]].push_back(&landmarks[segment]);
  }
  for (const auto& [loop, all] : by_loop) {
    const Landmark best = *std::ranges::max(
        all, {}, [](const Landmark* it) { return std::pair(it->trust >= Trust::arithmetic, it->total()); });
    for (Landmark* it : all) {
      if (it->trust < Trust::access && it->total() != best.total()) it->copies.clear();
    }
  }
}

// ptxas lifts the loads and arithmetic that follow an `if` above it, and sinks arithmetic below it. A thread would seem
// to pass such a landmark out of order.
void drop_moved(const ptx::Flow& flow, const sass::Graph& graph, std::vector<Landmark>& landmarks) {
  const auto are_swapped = [&](int from, int to) {
    if (flow.nest.loop_of[from] != flow.nest.loop_of[to] || flow.nest.rank[from] >= flow.nest.rank[to] ||
        landmarks[from].copies.size() != 1 || landmarks[to].copies.size() != 1)
      return false;
    const int first = landmarks[from].copies.front().stretch;
    const int second = landmarks[to].copies.front().stretch;
    return graph.nest.loop_of[first] == graph.nest.loop_of[second] && graph.nest.rank[first] > graph.nest.rank[second];
  };
  std::vector<int> ways_in(landmarks.size());
  for (const std::vector<int>& next : flow.successors) {
    for (const int to : next) ++ways_in[to];
  }
  for (const bool lifted : {true, false}) {
    for (int from = 0; from < int(landmarks.size()); ++from) {
      for (const int to : flow.successors[from]) {
        Landmark& moved = landmarks[lifted ? to : from];
        const bool has_other_ways = lifted ? ways_in[to] > 1 : flow.successors[from].size() > 1;
        const bool can_move = moved.trust == Trust::arithmetic || (lifted && moved.trust == Trust::access);
        if (has_other_ways && can_move && are_swapped(from, to)) moved.copies.clear();
      }
    }
  }
}

}  // namespace

int Landmark::total() const {
  int total = 0;
  for (const Copies& it : copies) total += it.count;
  return total;
}

bool calls_helper(const ptx::Module& module, const sass::Stretch& stretch, std::span<const int> origins) {
  const int origin = origins[stretch.end - 1];
  return stretch.callees.size() == 1 && (origin < 0 || !module.instructions[origin].is(ptx::Opcode::call));
}

bool is_in_every_turn(const ptx::Flow& flow, int segment) {
  const LoopNest& nest = flow.nest;
  const int loop = nest.loop_of[segment];
  if (loop == LoopNest::kNone) return false;
  const int header = nest.loops[loop].header;
  for (int from = 0; from < int(flow.segments.size()); ++from) {
    if (nest.rank[from] < nest.rank[header] || nest.rank[from] >= nest.rank[segment]) continue;
    for (const int to : flow.successors[from]) {
      if (to == header || (nest.rank[to] > nest.rank[segment] && nest.contains(loop, to))) return false;
    }
  }
  return true;
}

std::vector<Landmark> find_landmarks(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code,
                                     const sass::Graph& graph, std::span<const int> origins) {
  Surveyor surveyor(module, flow, code, graph);
  surveyor.gather(origins);
  std::vector<Landmark> landmarks;
  landmarks.reserve(flow.segments.size());
  for (int segment = 0; segment < int(flow.segments.size()); ++segment)
    landmarks.push_back(surveyor.landmark_of(segment));
  count_once_beside_single_accesses(flow, landmarks);
  drop_loop_counters(flow, landmarks);
  drop_moved(flow, graph, landmarks);
  return landmarks;
}

}  // namespace warploom
