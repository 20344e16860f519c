// Holds the stream until a launch and its two events are all queued, so that the time between the events is the
// GPU's alone.
#pragma once

#include <cstdint>
#include <functional>

#include "gpu/worker/program/driver.h"

namespace warploom::gpu {

class Gate {
 public:
  Gate();

  // Under a debugger or a profiler, a launch may not return until its kernel has run, which the gate would prevent.
  // So if queueing takes long, the gate opens and stays open. Times then include the driver's own work.
  void hold_during(const std::function<void()>& queue);

 private:
  void open() const { *static_cast<volatile uint32_t*>(word_) = turn_; }

  void* word_ = nullptr;
  CUdeviceptr address_ = 0;
  uint32_t turn_ = 0;
  bool stays_open_ = false;
};

}  // namespace warploom::gpu
