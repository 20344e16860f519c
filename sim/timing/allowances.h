// A sample of the GPU has its share of the ways into L2, and pays in full for each line that it is the first to ask
// for. But where all SMs read one buffer, as the blocks of a matrix product do, those outside the sample would have
// brought most of its lines. So past its share of a buffer, a sample waits for a line but takes no room on the way.
#pragma once

#include <map>

#include "sim/device/device.h"
#include "sim/timing/activity.h"

namespace warploom::timing {

class Allowances {
 public:
  // Buffers of over `most_bytes` have no limit, since their lines may have to come more than once.
  Allowances(const Device& device, double share, uint64_t most_bytes);

  // False if the line's buffer has none left.
  bool take(Line line);

 private:
  struct Buffer {
    uint64_t first_line;
    double bytes_left;
  };
  std::map<uint64_t, Buffer> buffers_;  // by last line
};

}  // namespace warploom::timing
