#include "gpu/worker/program/gate.h"

#include <future>

namespace warploom::gpu {

Gate::Gate() {
  CALL_DRIVER(cuMemHostAlloc, &word_, sizeof(uint32_t), CU_MEMHOSTALLOC_DEVICEMAP);
  CALL_DRIVER(cuMemHostGetDevicePointer, &address_, word_, 0);
  open();
}

void Gate::hold_during(const std::function<void()>& queue) {
  static constexpr std::chrono::milliseconds kPatience(200);
  if (stays_open_) return queue();
  ++turn_;
  std::promise<void> queued;
  auto keeper = std::async(std::launch::async, [this, done = queued.get_future()] {
    stays_open_ = done.wait_for(kPatience) == std::future_status::timeout;
    open();
  });
  // A GPU that cannot wait this way only gives noisier times.
  WARPLOOM_FIND(driver(), cuStreamWaitValue32)(nullptr, address_, turn_, CU_STREAM_WAIT_VALUE_GEQ);
  queue();
  queued.set_value();
  keeper.get();
}

}  // namespace warploom::gpu
