// Turns a row of formulas into one function for the host's processor, which today must be an x86-64 with AVX2.
// The function takes eight lanes at a time through all the formulas, so most values never leave its registers.
#pragma once

#include <memory>

#include "sim/core/lanes.h"
#include "sim/exec/compiled/formula.h"

namespace warploom::exec {

inline constexpr int kLanesAtOnce = 8;

// Where a batch of loads finds its values.
struct Feed {
  // Of each eight lanes, all have one address, or each is just after the one before, or neither.
  enum Lie : uint8_t { repeats, runs, scattered };

  std::array<const std::byte*, kWarpSize / kLanesAtOnce> starts;  // if scattered, all are the first active lane's
  const int32_t* distances;                                       // from that, by lane
};

// One row of formulas has a function for each of the circumstances that it meets.
class Circumstances {
 public:
  static constexpr size_t kMostBatches = 12;

  explicit Circumstances(LaneMask lanes) : bits_(lanes == kAllLanes ? 1 : 0) {}
  void set(size_t batch, Feed::Lie lie) { bits_ |= uint32_t{lie} << (1 + 2 * batch); }

  bool has_all_lanes() const { return (bits_ & 1) != 0; }
  Feed::Lie lie_of(size_t batch) const { return Feed::Lie(bits_ >> (1 + 2 * batch) & 3); }
  bool operator==(const Circumstances&) const = default;

 private:
  uint32_t bits_;
};

class MachineCode {
 public:
  using Function = void (*)(std::byte* const* banks, LaneMask lanes, const Feed* feeds);

  static bool suits_this_host();
  static bool knows(const Formula& formula);

  // Those of the formulas that have floats must all flush, or none. `next_instruction` is the first that may read their
  // results. Null if the system gives no more memory for code.
  Function compile(std::span<const Formula> formulas, int next_instruction, Circumstances circumstances);

 private:
  struct Memory;
  std::shared_ptr<Memory> memory_;
};

}  // namespace warploom::exec
