// Who last wrote and read each word of memory by an ordinary access, and when.
#pragma once

#include "sim/checks/ordering.h"
#include "sim/checks/watch.h"
#include "sim/os/pages.h"

namespace warploom::checks {

struct Stamp {
  Time time;  // 0 if there has been no access
  uint32_t thread : 10;
  uint32_t is_strong : 1;
  uint32_t instruction : 21;
};

// One stamp of each kind for every word, or for every half or byte once such a part is accessed.
struct Shadow {
  int shift = 2;
  Pages writes;
  Pages reads;
  Pages other_reads;
  Pages beneath;  // a strong write hides none that it is not in order with: a plain one, or else another block's

  void cover(uint64_t bytes, int new_shift);
};

// Something that a check keeps for each region: for shared memory, in each resident block.
template <typename State>
class ByArea {
 public:
  explicit ByArea(const Watch& watch) : watch_(watch) {}

  State& operator[](const Area& area) {
    const size_t owner = area.space == ptx::Space::shared ? 1 + watch_.seat_of(area.peer) : 0;
    if (states_.size() <= owner) states_.resize(owner + 1);
    if (states_[owner].size() <= size_t(area.region)) states_[owner].resize(area.region + 1);
    return states_[owner][area.region];
  }

 private:
  const Watch& watch_;
  std::vector<std::vector<State>> states_;  // global memory's, and then by seat
};

class Stamps {
 public:
  Stamps(const Watch& watch, const Ordering& ordering) : ordering_(ordering), shadows_(watch) {}

  // Fine enough for accesses of so many bytes.
  Shadow& shadow_for(const Area& area, int bytes) {
    Shadow& shadow = shadows_[area];
    const int shift = std::min(shadow.shift, std::countr_zero(unsigned(bytes)));
    if (!shadow.writes || shift < shadow.shift) shadow.cover(area.bytes, shift);
    return shadow;
  }
  // Null if no access has been made.
  const Shadow* shadow_of(const Area& area) { return shadows_[area].writes ? &shadows_[area] : nullptr; }

  // Shared memory is not cleared for a new block: stamps from before its start count as empty.
  Time empty_before(const Area& area) const { return area.space == ptx::Space::shared ? ordering_.cluster_start() : 1; }
  // For bytes that an asynchronous operation has written. They have values, and no earlier access matters.
  void settle(const Area& area, const Extent& bytes);

 private:
  const Ordering& ordering_;
  ByArea<Shadow> shadows_;
};

}  // namespace warploom::checks
