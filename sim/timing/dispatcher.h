// Decides where each block goes after the first wave. It sends one at a time, to the emptiest SM that has room. So
// an SM whose blocks all end together does not get all of the last ones.
//
// A cluster's blocks start together, each on one of a row of SMs. A plain block is a cluster of one.
#pragma once

#include "sim/timing/resources.h"

namespace warploom::timing {

class Dispatcher {
 public:
  struct Order {
    int first_sm;
    Cycle arrival;
  };

  Dispatcher(int sms, int cluster_size) : rooms_(sms), cluster_size_(cluster_size) {}

  // For the first wave, which is dealt round the SMs. Returns when the cluster arrives.
  Cycle deal(double cycles) { return Cycle(pace_.serve(0, cycles)); }
  void add_room(int sm, Cycle from);

  // When it can send the next, or kNever if there is no room.
  Cycle next() const { return std::max(first_room_, Cycle(pace_.free_at())); }
  Order send(double cycles);

 private:
  Cycle room_in_row(int first_sm) const;

  std::vector<std::vector<Cycle>> rooms_;  // by SM: from when each of its empty places can be used, earliest first
  int cluster_size_;
  int last_row_ = 0;
  Cycle first_room_ = kNever;
  Server pace_;
};

}  // namespace warploom::timing
