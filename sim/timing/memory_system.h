// The L2 cache and DRAM, which all SMs share.
//
// L2 has two sides, each near half of the SMs. A line's home is on one of them. An SM on the other
// side gets it over a link between the two, and its own side then keeps a copy.
#pragma once

#include <optional>
#include <vector>

#include "sim/device/profile.h"
#include "sim/timing/activity.h"
#include "sim/timing/resources.h"

namespace warploom::timing {

class MemorySystem {
 public:
  // `uploaded_bytes` is empty for cold caches. `share` is the part of the GPU that is being timed,
  // which gets that part of the bandwidth.
  MemorySystem(const Profile& gpu, std::optional<uint64_t> uploaded_bytes, double share);

  // SMs take turns to run a few cycles each, so their requests do not come in time order. For
  // queueing, all requests of one turn count as arriving at its start.
  void begin_turn(Cycle now) { turn_ = double(now); }

  // Returns when the data is back at the SM.
  double read(double now, int sm, Line line);
  // Both return when L2 has taken the request. `packets` are 32 bytes each.
  double write(double now, int sm, Line line, int packets);
  double update(double now, int sm, Line line, int packets, double cycles_for_a_sector);
  // There and back, with nothing in the way.
  double round_trip(int sm, Line line) const;

  double l2_bytes() const { return l2_bytes_; }
  double dram_bytes() const { return dram_bytes_; }
  double l2_busy() const { return std::max(slices_.busy(), link_.busy()); }
  double dram_busy() const { return dram_.busy(); }
  double atomics_busy() const;

 private:
  double through(Server& server, double now, double cycles) const {
    return std::max(now, server.serve(turn_, cycles / share_));
  }
  bool is_far(int sm, Line line) const;
  double through_dram(double now, double bytes);
  // When the sectors are in one side's part of the cache.
  double fetch(double now, int side, Line line);

  const Profile& gpu_;
  double share_;
  double turn_ = 0;
  bool all_fits_;
  SectorCache cache_;
  Server slices_;
  Server link_;
  Server dram_;
  std::vector<Server> atomic_units_;
  double l2_bytes_ = 0;
  double dram_bytes_ = 0;
};

}  // namespace warploom::timing
