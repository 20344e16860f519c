// The wgmma instructions that wait for each of an SM's four tensor cores. Each warp of a warpgroup has a quarter of
// the rows, on its own scheduler's core.
#pragma once

#include <queue>

#include "sim/device/occupancy.h"
#include "sim/timing/load_store_unit.h"

namespace warploom::timing {

class ProductQueues {
 public:
  ProductQueues(const Profile& gpu, LoadStoreUnit& shared) : gpu_(gpu), shared_(shared) {}

  // Returns when the warp's part is complete.
  Cycle start(Cycle now, int core, const Duty& product);

  // The products that have begun by now read their operands before any other request is served.
  void catch_up(Cycle now) {
    for (; !reads_.empty() && reads_.top().first <= now; reads_.pop())
      shared_.occupy(reads_.top().first, reads_.top().second);
  }

  double busy() const { return std::ranges::max(cores_, {}, &Server::busy).busy(); }

 private:
  using Read = std::pair<Cycle, double>;  // when, and how many passes through the banks

  const Profile& gpu_;
  LoadStoreUnit& shared_;
  std::array<Server, kSchedulers> cores_;
  std::priority_queue<Read, std::vector<Read>, std::greater<>> reads_;
};

}  // namespace warploom::timing
