#include "sim/sass/graph.h"

#include <algorithm>
#include <set>

#include "sim/sass/kinds.h"

namespace warploom::sass {
namespace {

// Before a shuffle, ptxas may test whether the warp is whole. The code for one that is not is left out.
enum class WholeWarp : uint8_t { may_jump, falls_through = 2, jumps };

WholeWarp whole_warp_at(const Instruction& it) {
  const unsigned test = kind_of(it) == Kind::branch ? it.low >> 32 & 3 : 0;
  return test >= 2 ? WholeWarp(test) : WholeWarp::may_jump;
}

// A call through a pointer has the target 0.
int target_in(const Code& code, int instruction) {
  constexpr unsigned kCallAbsolute = 0x143;
  const Kind kind = kind_of(code.instructions[instruction]);
  if ((kind != Kind::branch && kind != Kind::call) || code.instructions[instruction].opcode() == kCallAbsolute)
    return Stretch::kNone;
  const int64_t target = code.target_of(instruction);
  return target >= 0 && target < int64_t(code.instructions.size()) ? int(target) : Stretch::kNone;
}

// To leave a long loop, ptxas may "call" the code just after the jump back.
Kind role_of(const Code& code, int instruction) {
  const Instruction& it = code.instructions[instruction];
  const bool only_jumps =
      kind_of(it) == Kind::call && it.is_guarded() && target_in(code, instruction) == instruction + 2;
  return only_jumps ? Kind::branch : kind_of(it);
}

void cut_into_stretches(const Code& code, Graph& graph) {
  const int count = int(code.instructions.size());
  std::set<int> starts{0, count};
  for (int i = 0; i < count; ++i) {
    const Instruction& it = code.instructions[i];
    if (ends_block(kind_of(it)) || rejoins(it) || syncs_warp(it)) starts.insert(i + 1);
    if (const int target = target_in(code, i); target >= 0) starts.insert(target);
  }
  for (auto start = starts.begin(); *start != count; ++start) {
    std::fill(graph.stretch_of.begin() + *start, graph.stretch_of.begin() + *std::next(start),
              int(graph.stretches.size()));
    graph.stretches.push_back({*start, *std::next(start)});
  }
}

// A cluster's barrier has a way round it, for a launch without clusters. That is left out too.
bool skips_cluster_barrier(const Code& code, const Graph& graph, int index) {
  constexpr unsigned kClusterBarrier = 0x1c7;
  if (index + 1 == int(graph.stretches.size())) return false;
  const Stretch& next = graph.stretches[index + 1];
  const Instruction& branch = code.instructions[next.first - 1];
  return is_conditional(branch) &&
         std::any_of(
             code.instructions.begin() + next.first, code.instructions.begin() + next.end,
             [&](const Instruction& it) { return it.opcode() == kClusterBarrier && it.ptx_line == branch.ptx_line; });
}

void link(const Code& code, Graph& graph, int index) {
  Stretch& stretch = graph.stretches[index];
  const Instruction& last = code.instructions[stretch.end - 1];
  const Kind kind = role_of(code, stretch.end - 1);
  const int target = target_in(code, stretch.end - 1);
  const int count = int(graph.stretches.size());
  const bool goes_on = !ends_block(kind) || kind == Kind::call || is_conditional(last);
  if (goes_on && whole_warp_at(last) != WholeWarp::jumps && index + 1 < count) stretch.next.push_back(index + 1);
  if (kind == Kind::branch && target >= 0 && whole_warp_at(last) != WholeWarp::falls_through &&
      !skips_cluster_barrier(code, graph, index))
    stretch.next.push_back(graph.stretch_of[target]);
  if (kind == Kind::call && target > 0) stretch.callees.push_back(graph.stretch_of[target]);
  // A branch table is not read. Its targets follow the branch, each after a jump, up to the end of the routine.
  for (int other = index + 1; kind == Kind::indirect_branch && other < count; ++other) {
    const Instruction& before = code.instructions[graph.stretches[other].first - 1];
    if (kind_of(before) == Kind::leave) break;
    if (ends_block(kind_of(before)) && !is_conditional(before)) stretch.next.push_back(other);
  }
  stretch.branches = stretch.next.size() > 1;
  stretch.can_exit = kind == Kind::exit;
  stretch.can_return = kind == Kind::leave;
}

void claim(std::vector<Stretch>& stretches, int routine) {
  for (std::vector<int> open{routine}; !open.empty();) {
    Stretch& stretch = stretches[open.back()];
    open.pop_back();
    if (stretch.routine != Stretch::kNone) continue;
    stretch.routine = routine;
    open.insert(open.end(), stretch.next.begin(), stretch.next.end());
  }
}

// Returns their first stretches.
std::vector<int> find_routines(const Code& code, std::vector<Stretch>& stretches) {
  std::set<int> routines{0};
  std::vector<Stretch*> by_pointer;
  for (Stretch& stretch : stretches) {
    routines.insert(stretch.callees.begin(), stretch.callees.end());
    if (role_of(code, stretch.end - 1) == Kind::call && target_in(code, stretch.end - 1) == 0)
      by_pointer.push_back(&stretch);
  }
  for (const int routine : routines) claim(stretches, routine);
  for (int i = 0; !by_pointer.empty() && i < int(stretches.size()); ++i) {
    if (stretches[i].routine == Stretch::kNone) claim(stretches, *routines.insert(i).first);
  }
  for (Stretch* caller : by_pointer) caller->callees.assign(std::next(routines.begin()), routines.end());
  return {routines.begin(), routines.end()};
}

}  // namespace

Graph::Graph(const Code& code) : stretch_of(code.instructions.size()) {
  if (code.instructions.empty()) return;
  cut_into_stretches(code, *this);
  std::vector<std::vector<int>> successors;
  for (int index = 0; index < int(stretches.size()); ++index) {
    link(code, *this, index);
    successors.push_back(stretches[index].next);
  }
  nest = find_loops(successors, find_routines(code, stretches));
}

}  // namespace warploom::sass
