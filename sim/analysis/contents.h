// What a buffer or a shared variable holds at one moment, replayed from the stores in a simulated trace.
#pragma once

#include <span>
#include <vector>

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// Just after one warp's event. Other warps have done what they issued up to the cycle.
struct Moment {
  uint64_t block = 0;
  int warp = 0;
  int event = 0;
  double cycle = 0;
  bool operator==(const Moment&) const = default;
};

class Contents {
 public:
  enum class State : uint8_t {
    as_before,
    stored,
    in_flux,  // an atomic, a matrix store or a copy has changed it, and its value is not on record
  };

  // A shared variable is that of the block in the moment given to move_to().
  Contents(const Kernel& kernel, const Trace& trace, int region, std::vector<std::byte> before);

  void move_to(const Moment& moment);
  std::span<const std::byte> bytes() const { return bytes_; }
  State state_of(uint64_t offset) const { return states_[offset]; }

 private:
  struct Store {
    uint32_t cycle;
    uint64_t block;
    int warp;
    int event;
    const AsyncEvent* copy = nullptr;
  };
  // Whether a store to the block of that rank in its cluster changes what is on show.
  bool reaches(const Store& store, int rank) const;
  void replay(const Store& store);
  void replay_copy(const Store& store);

  const Kernel& kernel_;
  const Trace& trace_;
  int region_;
  std::vector<Store> stores_;  // by cycle
  std::vector<std::byte> before_;
  std::optional<Moment> moment_;
  std::vector<std::byte> bytes_;
  std::vector<State> states_;
};

}  // namespace warploom::analysis
