// One launch of a graph. Each branch has a stream of its own, so the timeline overlaps what a GPU could, and a missing
// dependency is found as a race between streams.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

class Replay {
 public:
  // `streams` has one for each of the plan's branches. The first is the one that the graph is launched in.
  Replay(Runtime& runtime, Plan plan, std::vector<int> streams);

  // Goes as far as the next host node, and returns its call, or else to the end. Throws Failure.
  std::optional<HostCall> advance(Runtime& runtime);

 private:
  void perform(Runtime& runtime, const Plan::Step& step);

  Plan plan_;
  std::vector<int> streams_;
  Moment start_;
  std::vector<Moment> ends_;  // of the steps so far
};

}  // namespace warploom::runtime
