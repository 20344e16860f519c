// The state of asynchronous operations. Their bytes move as late as the GPU could move them, which is when someone
// waits. So a kernel that lacks a wait gets old values here, as it may there.
#pragma once

#include <deque>
#include <functional>

#include "sim/trace/asynchrony.h"
#include "sim/trace/reporter.h"

namespace warploom::exec {

// Moves some lanes' bytes.
using Landing = std::function<void(LaneMask)>;

// One warp's operations of one sort, in the groups that each lane has committed.
class Groups {
 public:
  void add(uint64_t id, LaneMask lanes, Landing landing) {
    list_.emplace_back(id, lanes, commits_, std::move(landing));
  }
  void commit(LaneMask lanes) {
    for (const int lane : LanesOf(lanes)) ++commits_[lane];
  }

  // Both return true if anything moved.
  bool land_groups(LaneMask lanes, uint32_t groups_left);
  bool land_until(LaneMask lanes, uint64_t last_id);

 private:
  struct Operation {
    uint64_t id;
    LaneMask lanes;  // that have not landed
    Lanes<uint32_t> group;
    Landing landing;
  };

  template <typename Choose>
  bool land(Choose choose);

  Lanes<uint32_t> commits_{};
  std::vector<Operation> list_;
};

// An operation that an mbarrier counts: as bytes, or for cp.async as arrivals.
struct Transfer {
  uint64_t id;
  Culprit starter;
  uint32_t bytes;
  int arrivals;
  Landing landing;
};

// A barrier in shared memory. A phase ends once no arrivals and no bytes are pending.
struct Mbarrier {
  BarrierName name;
  bool is_valid = false;
  int expected = 0;  // arrivals in each phase
  int pending = 0;
  int phase = 0;
  int first_phase = 0;         // of its latest init
  int64_t expected_bytes = 0;  // in this phase
  int64_t bytes = 0;           // that have come in it
  std::deque<Transfer> under_way;
  int arrivals_under_way = 0;

  uint32_t parity() const { return (phase - first_phase) & 1; }
};

// What a lane is waiting for at Control::phase_wait.
struct Awaited {
  static constexpr int kClusters = -1;
  int barrier = kClusters;  // among its block's mbarriers
  uint32_t parity = 0;
  bool operator==(const Awaited&) const = default;
};

}  // namespace warploom::exec
