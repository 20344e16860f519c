// Turns the PTX segments that a warp visited into the machine code that it would have run.
//
// Each lane's way is found alone, then the lanes go along their ways as a warp, and last the result is
// checked against what the warp did.
#pragma once

#include <span>
#include <vector>

#include "sim/timing/activity.h"
#include "sim/timing/audit.h"
#include "sim/timing/convoy.h"
#include "sim/timing/pathfinder.h"

namespace warploom::timing {

class Navigator {
 public:
  Navigator(const Kernel& kernel, const Polls& polls);
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;

  Itinerary follow(std::span<const Visit> visits);
  bool is_fit_for_another_launch() const { return pathfinder_.has_room_to_spare(); }

 private:
  std::vector<LaneMask> companies_in(std::span<const Visit> visits) const;
  bool lanes_queue(std::span<const Visit> visits) const;
  Convoy::Way way_of(int lane, std::span<const Visit> visits, std::optional<int>& lost_at);

  const ptx::Flow& flow_;
  const Polls& polls_;
  Roads roads_;
  Pathfinder pathfinder_;
  Convoy convoy_;
  Audit audit_;
  std::vector<int32_t> segments_;
};

}  // namespace warploom::timing
