#include "sim/core/loops.h"

#include <algorithm>
#include <ranges>

namespace warploom {
namespace {

// A loop is a strongly connected component. Take its header away, and the components that remain
// are the loops inside it (Bourdoncle's weak topological order).
class LoopFinder {
 public:
  explicit LoopFinder(const std::vector<std::vector<int>>& successors)
      : successors_(successors), number_(successors.size(), kUnseen) {
    nest_.rank.assign(successors.size(), LoopNest::kNone);
    nest_.loop_of.assign(successors.size(), LoopNest::kNone);
  }

  LoopNest find(std::span<const int> entries) {
    place_from(entries, LoopNest::kNone);
    return std::move(nest_);
  }

 private:
  using Component = std::vector<int>;  // the node by which it was entered comes first
  static constexpr int kUnseen = 0;
  static constexpr int kDone = 1 << 30;

  // Tarjan's algorithm, which closes components last to first.
  int visit(int node, std::vector<Component>& closed) {
    const size_t mark = open_.size();
    open_.push_back(node);
    int lowest = number_[node] = ++visits_;
    for (const int next : std::views::reverse(successors_[node])) {
      lowest = std::min(lowest, number_[next] == kUnseen ? visit(next, closed) : number_[next]);
    }
    if (lowest == number_[node]) {
      for (const int member : closed.emplace_back(open_.begin() + ptrdiff_t(mark), open_.end()))
        number_[member] = kDone;
      open_.resize(mark);
    }
    return lowest;
  }

  void place_from(std::span<const int> starts, int loop) {
    std::vector<Component> closed;
    for (const int start : std::views::reverse(starts)) {
      if (number_[start] == kUnseen) visit(start, closed);
    }
    for (const Component& component : std::views::reverse(closed)) place(component, loop);
  }

  void place(const Component& component, int outer) {
    const int header = component.front();
    nest_.rank[header] = ranks_++;
    nest_.loop_of[header] = outer;
    if (component.size() == 1 && std::ranges::count(successors_[header], header) == 0) return;

    const int loop = nest_.loop_of[header] = int(nest_.loops.size());
    nest_.loops.push_back({header, outer, outer == LoopNest::kNone ? 1 : nest_.loops[outer].depth + 1, 0});
    for (const int member : component | std::views::drop(1)) number_[member] = kUnseen;
    place_from(successors_[header], loop);
    nest_.loops[loop].end_rank = ranks_++;
  }

  const std::vector<std::vector<int>>& successors_;
  LoopNest nest_;
  std::vector<int> number_;
  std::vector<int> open_;
  int visits_ = 0;
  int ranks_ = 0;
};

}  // namespace

bool LoopNest::contains(int loop, int node) const {
  int around = loop_of[node];
  while (around != kNone && around != loop) around = loops[around].parent;
  return around == loop;
}

int LoopNest::loop_repeated_by(int from, int to) const {
  const int loop = loop_of[to];
  return loop != kNone && loops[loop].header == to && contains(loop, from) ? loop : kNone;
}

LoopNest find_loops(const std::vector<std::vector<int>>& successors, std::span<const int> entries) {
  return LoopFinder(successors).find(entries);
}

}  // namespace warploom
