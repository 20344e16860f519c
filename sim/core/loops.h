// Finds the loops of a control-flow graph, and an order in which every node comes after all that
// can lead to it, back edges aside, and the nodes of each loop stand together.
#pragma once

#include <span>
#include <vector>

namespace warploom {

struct LoopNest {
  static constexpr int kNone = -1;

  struct Loop {
    int header;
    int parent;
    int depth;     // 1 for an outermost loop
    int end_rank;  // a rank of its own, after all of the loop's nodes
  };

  std::vector<Loop> loops;
  std::vector<int> rank;     // each node's place in the order; kNone if it cannot be reached
  std::vector<int> loop_of;  // each node's innermost loop, or kNone

  int depth_of(int node) const { return loop_of[node] == kNone ? 0 : loops[loop_of[node]].depth; }
  bool contains(int loop, int node) const;
  // The loop that the edge starts again, or kNone for an edge that leads on.
  int loop_repeated_by(int from, int to) const;
};

// Where the order is free, a node's first successor comes first.
LoopNest find_loops(const std::vector<std::vector<int>>& successors, std::span<const int> entries);

}  // namespace warploom
