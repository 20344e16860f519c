// Which allocations a launch looks able to write. The others cannot race, and checking them would
// cost most of the time and memory of a check. It is only a forecast: a write that it misses is noticed.
#pragma once

#include <vector>

#include "sim/device/device.h"
#include "sim/kernel/kernel.h"

namespace warploom::launch {

class WriteForecast {
 public:
  explicit WriteForecast(const Kernel& kernel);

  // By allocation.
  std::vector<bool> of(const Launch& launch, const Device& device) const;

 private:
  // Places among the parameters that may hold pointers: those that the kernel loads, and those that it writes through.
  std::vector<uint64_t> loaded_;
  std::vector<uint64_t> written_;
};

}  // namespace warploom::launch
