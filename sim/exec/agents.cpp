#include "sim/exec/agents.h"

namespace warploom::exec {

template <typename Choose>
bool Groups::land(Choose choose) {
  bool any = false;
  for (Operation& operation : list_) {
    const LaneMask chosen = choose(operation);
    if (chosen == 0) continue;
    operation.landing(chosen);
    operation.lanes &= ~chosen;
    any = true;
  }
  std::erase_if(list_, [](const Operation& it) { return it.lanes == 0; });
  return any;
}

bool Groups::land_groups(LaneMask lanes, uint32_t groups_left) {
  return land([&](const Operation& operation) {
    LaneMask old = 0;
    for (const int lane : LanesOf(operation.lanes & lanes))
      old |= commits_[lane] - operation.group[lane] > groups_left ? lane_bit(lane) : 0;
    return old;
  });
}

bool Groups::land_until(LaneMask lanes, uint64_t last_id) {
  return !list_.empty() &&
         land([&](const Operation& operation) { return operation.id <= last_id ? operation.lanes & lanes : 0; });
}

}  // namespace warploom::exec
