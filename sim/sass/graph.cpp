#include "sim/sass/graph.h"

#include <queue>
#include <set>

#include "sim/sass/kinds.h"

namespace warploom::sass {
namespace {

// Calls that ptxas adds are the slow paths of divisions and the like, which ordinary values skip.
constexpr int kCallLength = 50;

int target_in(const Code& code, int instruction) {
  constexpr unsigned kCallAbsolute = 0x143;
  const Kind kind = kind_of(code.instructions[instruction]);
  if ((kind != Kind::branch && kind != Kind::call) || code.instructions[instruction].opcode() == kCallAbsolute)
    return -1;
  const int64_t target = code.target_of(instruction);
  return target >= 0 && target < int64_t(code.instructions.size()) ? int(target) : -1;
}

}  // namespace

Graph::Graph(const Code& code) : stretch_of(code.instructions.size()) {
  const int count = int(code.instructions.size());
  std::set<int> starts{0, count};
  for (int i = 0; i < count; ++i) {
    if (ends_block(kind_of(code.instructions[i]))) starts.insert(i + 1);
    if (const int target = target_in(code, i); target >= 0) starts.insert(target);
  }
  for (auto start = starts.begin(); *start != count; ++start) {
    std::fill(stretch_of.begin() + *start, stretch_of.begin() + *std::next(start), int(stretches.size()));
    stretches.push_back({*start, *std::next(start)});
  }

  successors_.resize(stretches.size());
  std::vector<int> entries{0};
  for (int index = 0; index < int(stretches.size()); ++index) {
    Stretch& stretch = stretches[index];
    const Instruction& last = code.instructions[stretch.end - 1];
    const Kind kind = kind_of(last);
    const int target = target_in(code, stretch.end - 1);
    const bool falls_through = !ends_block(kind) || kind == Kind::call || is_conditional(last);
    if (falls_through && stretch.end < count) successors_[index].push_back(index + 1);
    if (kind == Kind::branch && target >= 0) successors_[index].push_back(stretch_of[target]);
    if (kind == Kind::call && target >= 0) entries.push_back(stretch.callee = stretch_of[target]);
    stretch.can_exit = kind == Kind::exit;
  }
  const LoopNest from_start = find_loops(successors_, std::span(entries).first(1));
  nest = find_loops(successors_, entries);
  for (size_t i = 0; i < stretches.size(); ++i) {
    stretches[i].in_subroutine = from_start.rank[i] == LoopNest::kNone && nest.rank[i] != LoopNest::kNone;
  }
}

const Graph::Ways& Graph::ways_from(int stretch) const {
  const auto [entry, is_new] = ways_.try_emplace(stretch);
  Ways& ways = entry->second;
  if (!is_new) return ways;
  ways = {std::vector(stretches.size(), Ways::kNoWay), std::vector(stretches.size(), -1)};
  using Visit = std::pair<int, int>;  // length, stretch
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> queue;
  for (queue.emplace(0, stretch); !queue.empty();) {
    const auto [length, from] = queue.top();
    queue.pop();
    for (const int to : successors_[from]) {
      const Stretch& next = stretches[to];
      const int longer = length + next.end - next.first + (next.callee >= 0 ? kCallLength : 0);
      if (longer >= ways.length[to]) continue;
      ways.length[to] = longer;
      ways.previous[to] = from;
      queue.emplace(longer, to);
    }
  }
  return ways;
}

}  // namespace warploom::sass
