// Stores that fill only part of a sector wait in L1 for their turn to leave. A later one to the same line joins them
// there, which is why storing a small struct field by field costs less than its requests suggest.
#pragma once

#include "sim/device/profile.h"
#include "sim/timing/activity.h"
#include "sim/timing/resources.h"

namespace warploom::timing {

class StoreJoiner {
 public:
  struct Store {
    Line line;
    int bytes_in_a_sector;
    int slot;                          // of its warp
    int lines_in_request;              // it is one of them
    int steps_since_last = UINT8_MAX;  // of its warp's stores, in the machine code
    bool has_been_read;                // so that L1 has the line
  };

  explicit StoreJoiner(const Profile& gpu) : gpu_(gpu) {}

  // Returns what must still be sent: a packet for each sector, and one more to say which of their bytes count.
  int packets_for(double now, const Store& store);
  // Of the last store, if it joined no other.
  void leaves_at(double time);

 private:
  struct Waiting {
    Line line{};
    uint64_t number = 0;  // in the order that they came
    double leaves_at = 0;
    int slot = 0;
    int bytes = 0;
  };

  bool is_still_there(const Waiting& earlier, double now, const Store& store) const;

  const Profile& gpu_;
  std::vector<Waiting> waiting_;  // by the low bits of the line's hash
  Waiting* newest_ = nullptr;
  uint64_t count_ = 0;
  int made_whole_ = 0;  // lines that were charged for a packet which they no longer need
};

}  // namespace warploom::timing
