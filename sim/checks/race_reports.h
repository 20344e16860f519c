// What is said of a race, and when.
//
// Two writes are reported at once. A read is only doubtful. If it ran before the write that it races with, it is too
// late to follow its value, so the write is noted, and the launch runs again with that foreseen.
#pragma once

#include <unordered_map>

#include "sim/checks/watch.h"

namespace warploom::checks {

// One of a race's two accesses.
struct Party {
  Culprit who;
  bool writes;
  bool is_strong;

  bool operator==(const Party&) const = default;
};

struct LateWrite {
  Party writer;
  uint32_t barriers;  // that its block had passed
  int reader;         // the instruction that had read
  Severity severity;
  bool is_harmless;  // it did not change the value
  int64_t offset;
  int bytes;

  bool operator==(const LateWrite&) const = default;
};

class Foresight {
 public:
  // Each block has its own shared memory, so `block` is given for that.
  static uint64_t key_of(Place place, std::optional<uint64_t> block);

  void add(uint64_t key, const LateWrite& write);
  // Takes those that no finding covers yet.
  void take_open(const Foresight& other, const Kernel& kernel, Findings& findings);
  bool empty() const { return writes_.empty(); }
  std::span<const LateWrite> at(uint64_t key) const;

 private:
  std::unordered_map<uint64_t, std::vector<LateWrite>> writes_;
  std::map<std::pair<int, int>, int> counts_;  // by the two instructions
};

class RaceReports {
 public:
  // With neither, a read that comes first is reported at once, like a write.
  struct Plan {
    bool can_run_again = false;
    const Foresight* foreseen = nullptr;
  };

  RaceReports(Watch& watch, const Plan& plan) : watch_(watch), plan_(plan) {}

  // `bytes` are those of the lane's that the two have in common.
  void read_after_write(const Access& read, int lane, uint32_t bytes, const Party& writer);
  void write_after(const Access& write, int lane, const Party& earlier, uint32_t barriers);
  // An access that no finding names may still show that a cure would not be enough.
  void note_reach(const Culprit& a, const Culprit& b);

  bool foresees() const { return plan_.foreseen != nullptr; }
  void check_foreseen(const Access& read, int lane, uint32_t barriers, std::optional<Culprit> last_writer);

  const Foresight& late_writes() const { return late_writes_; }
  // A cure is chosen from the first case, and must do for all of them.
  void widen_cures(std::vector<Finding>& findings) const;

 private:
  enum class Reach : uint8_t { warp, block, cluster, grid };

  Reach reach_between(const Culprit& a, const Culprit& b) const;
  void describe(Finding& finding, Place place, const Party& later, const Party& earlier, bool is_harmless) const;

  Watch& watch_;
  Plan plan_;
  Foresight late_writes_;
  std::vector<Reach> reach_;  // by instruction
};

}  // namespace warploom::checks
