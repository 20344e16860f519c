// What a program can set for the whole device, and what an H100 allows. Only the limits of the stack and of the heap
// change what the simulator does.
#pragma once

#include <driver_types.h>
#include <map>
#include "sim/device/device.h"
#include "sim/device/profile.h"

namespace warploom::runtime {

class DeviceSettings {
 public:
  DeviceSettings(const Profile& gpu, Device& device) : gpu_(gpu), device_(device) { reset(); }

  void reset();
  // Both throw Failure.
  size_t limit(int which) const;
  void set_limit(int which, size_t value);

  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  bool has_used_the_heap = false;

 private:
  const Profile& gpu_;
  Device& device_;
  std::map<int, size_t> limits_;
};

}  // namespace warploom::runtime
