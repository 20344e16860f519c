// Lets one thread watch and stop long work on another.
#pragma once

#include <atomic>
#include <cstdint>

#include "sim/core/error.h"
#include "sim/core/give_way.h"

namespace warploom {

struct Progress {
  std::atomic<bool> cancelled = false;
  std::atomic<MessageId> stage = "stage.starting"_id;
  std::atomic<uint64_t> done = 0;
  std::atomic<uint64_t> total = 0;  // 0 when the stage has no measure

  void begin(MessageId name, uint64_t steps = 0) {
    stage = name;
    done = 0;
    total = steps;
  }

  void stop_if_cancelled() const {
    give_way();
    if (cancelled.load(std::memory_order_relaxed)) throw Cancelled();
  }
};

}  // namespace warploom
