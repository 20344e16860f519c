// One SM's TMA unit, and its link to the other SMs of its cluster.
#pragma once

#include <map>
#include <span>

#include "sim/timing/load_store_unit.h"

namespace warploom::timing {

class CopyEngine {
 public:
  CopyEngine(const Profile& gpu, MemorySystem& memory, LoadStoreUnit& shared, int sm)
      : gpu_(gpu), memory_(memory), shared_(shared), sm_(sm) {}

  // Returns when whoever waits for it can know that it is complete.
  Cycle start(Cycle now, const Transfer& transfer, std::span<const Line> lines);
  // A load, a store or an atomic in another block's shared memory. Returns when its answer is back.
  Cycle reach_peer(Cycle now, const Request& request);

  double busy() const { return engine_.busy(); }
  double link_busy() const { return link_.busy(); }

 private:
  double begin(Cycle now, const Transfer& transfer);
  double load(double now, std::span<const Line> lines);
  double store(double now, std::span<const Line> lines, bool reduces);
  double send(double now, double bytes);

  const Profile& gpu_;
  MemorySystem& memory_;
  LoadStoreUnit& shared_;
  int sm_;
  Server engine_;
  Server link_;
  std::map<const void*, double> maps_;  // when each came
  double last_ = 0;
  int first_peer_ = 0;  // of the last copy in
};

}  // namespace warploom::timing
