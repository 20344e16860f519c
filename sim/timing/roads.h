// The machine code as a map for a thread: what each stretch holds, and the cheapest way between two.
//
// Costs are in instructions. To pass a landmark that the thread did not visit costs a fine as well.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/kernel/kernel.h"
#include "sim/kernel/landmarks.h"
#include "sim/timing/subroutines.h"

namespace warploom::timing {

class Roads {
 public:
  static constexpr int kNoWay = 1 << 29;

  // One segment's copies in one stretch.
  struct Holding {
    int segment;
    int count;
    int share;  // of the stretch's instructions, for each copy
    int fine;   // for each copy that is not visited
  };

  explicit Roads(const Kernel& kernel);

  std::span<const Holding> holdings(int stretch) const { return holdings_[stretch]; }
  // What a stretch costs beyond the shares of its holdings.
  int toll(int stretch) const { return tolls_[stretch]; }
  // Whether a visit to the segment says anything about the way.
  bool tells(int segment) const { return missing_[segment] > 0; }
  // For a visit to a segment that the way has no copy for.
  int fine_for_missing(int segment) const { return missing_[segment]; }

  // Of the stretches between the two. A way from a stretch to itself goes round a loop.
  int cost_between(int from, int to) { return ways_from(from).cost[to]; }
  int cost_to_exit(int from) { return ways_from(from).to_exit; }
  // Adds the stretches after `from`, up to and with `to`.
  void travel(int from, int to, std::vector<int32_t>& way);
  void leave(int from, std::vector<int32_t>& way);
  // Adds a stretch, and the usual way through any subroutine of ptxas's own that it calls.
  void enter(int stretch, std::vector<int32_t>& way) const;

  const sass::Graph graph;
  const std::vector<Landmark> landmarks;
  const Subroutines subroutines;

 private:
  struct Ways {
    std::vector<int> cost;
    std::vector<int> previous;
    int exit = sass::Stretch::kNone;  // the nearest, if the stretch has none of its own
    int to_exit = 0;
  };

  void link(const Kernel& kernel);
  void find_shortcuts(const Kernel& kernel);
  void hold(const ptx::Flow& flow);
  void price();
  void fine_for_spread(const Kernel& kernel);
  int cost_of_passing(int stretch) const;
  void find_exit(Ways& ways) const;
  const Ways& ways_from(int stretch);

  std::vector<std::vector<int>> next_;  // by stretch, into and out of the PTX's functions too
  std::vector<std::vector<Holding>> holdings_;
  std::vector<int> tolls_;
  std::vector<int> missing_;
  std::vector<int> shortcuts_;  // by stretch: one that it can jump to but never does
  std::map<int, Ways> ways_;
};

}  // namespace warploom::timing
