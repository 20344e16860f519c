// The L2 cache and DRAM, which all SMs share.
#pragma once

#include <array>
#include <vector>

#include "sim/timing/activity.h"
#include "sim/timing/profile.h"
#include "sim/timing/resources.h"

namespace warploom::timing {

// Bytes of global memory, in the order that they were uploaded.
struct Upload {
  uint64_t address;
  uint64_t bytes;
};

class MemorySystem {
 public:
  // `share` is the part of the GPU that is being timed, which gets that part of the bandwidth.
  MemorySystem(const Profile& gpu, const std::vector<Upload>& uploads, double share);

  // SMs take turns to run a few cycles each, so their requests do not come in time order. For
  // queueing, all requests of one turn count as arriving at its start.
  void begin_turn(Cycle now) { turn_ = double(now); }

  // Returns when the data is back at the SM.
  double read(double now, Line line);
  // Both return when L2 has taken the request.
  double write(double now, Line line, bool is_partial);
  double update(double now, Line line, int turns);

  double l2_bytes() const { return l2_bytes_; }
  double dram_bytes() const { return dram_bytes_; }
  double l2_busy() const { return std::max(slices_.busy(), link_.busy()); }
  double dram_busy() const { return dram_.busy(); }
  double atomics_busy() const;

 private:
  bool is_left_from_upload(uint64_t line) const;
  double through(Server& server, double now, double cycles) { return std::max(now, server.serve(turn_, cycles / share_)); }
  double through_dram(double now, double bytes);

  const Profile& gpu_;
  double share_;
  double turn_ = 0;
  std::vector<Upload> resident_;
  bool all_fits_ = true;
  SectorCache cache_;
  Server slices_;
  Server link_;  // between the two halves of L2
  Server dram_;
  std::vector<Server> atomic_units_;
  double l2_bytes_ = 0;
  double dram_bytes_ = 0;
};

}  // namespace warploom::timing
