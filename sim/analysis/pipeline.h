// A block's asynchronous work against time: which warps fill shared memory, which use it, and in what stages.
#pragma once

#include "sim/trace/trace.h"

namespace warploom::analysis {

struct Pipeline {
  // A producer starts the copies that fill the stages, and a consumer waits for them. One that does both is ordinary.
  enum class Role : uint8_t { ordinary, producer, consumer };

  struct Stretch {
    uint32_t start = 0;
    uint32_t end = 0;
    int warp = 0;
    int event = 0;  // that began it
  };

  // The part of shared memory whose bytes one mbarrier counts.
  struct Stage {
    Place barrier;
    std::vector<Stretch> filling;
    std::vector<Stretch> in_use;  // from the end of a warp's wait for it until that warp's next signal
  };

  std::vector<Role> roles;  // by warp
  std::vector<Stage> stages;
  std::vector<Stretch> other_copies;
  std::vector<Stretch> products;

  bool has_roles() const;
};

// `block` is one of a timed trace's.
Pipeline pipeline_of(const Trace& trace, const BlockDetail& block);

}  // namespace warploom::analysis
