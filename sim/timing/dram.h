// Main memory. Its channels work apart, and each stops now and then to be refreshed. So a busy DRAM has a long tail
// of slow answers well before it reaches its peak rate.
#pragma once

#include "sim/device/profile.h"
#include "sim/timing/resources.h"

namespace warploom::timing {

class Dram {
 public:
  Dram(const Profile& gpu, double share);

  // Returns when the bytes have been moved.
  double move(double now, uint64_t line, double bytes);

  double bytes() const { return bytes_; }
  double busy() const { return channels_.busy(); }

 private:
  struct Channel : Server {
    double next_refresh = 0;
  };

  const Profile& gpu_;
  Pool<Channel> channels_;
  double cycles_for_a_byte_;
  double bytes_ = 0;
};

}  // namespace warploom::timing
