// A block's shared memory exists only while the block runs. This checks that other blocks, and asynchronous
// operations, use it only after it is sure to have started and before it may have ended.
#pragma once

#include "sim/checks/agents.h"

namespace warploom::checks {

class PresenceChecker final : public Observer {
 public:
  PresenceChecker(Watch& watch, const Ordering& ordering, Agents& agents)
      : watch_(watch), ordering_(ordering), agents_(agents) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_ends() override;
  void accesses(const Access& access) override;
  void starts(const AsyncOperation& operation) override;
  void signals(const Signal& signal) override;

 private:
  // A use of the block's shared memory by a warp of another.
  struct Visit {
    Culprit who;
    Place place;
    Moment moment;
    int next_phase;  // of the cluster's barrier, in which the visitor arrives next
    ptx::MemoryUse::Kind kind = ptx::MemoryUse::Kind::atomic;
    int phase = 0;  // of the mbarrier, for an arrival
  };
  // An operation that reads or writes it.
  struct Debt {
    Mark mark;
    Place place;
    Agents::Stage stage;
  };
  struct Block {
    Lanes<int> next_phase{};                              // by warp
    std::map<uint64_t, int> phases_awaited;               // by barrier: how many
    std::map<int, Visit> accesses;                        // the last of each warp
    std::map<uint64_t, Visit> arrivals;                   // the last at each mbarrier
    std::map<std::pair<uint32_t, uint32_t>, Debt> debts;  // the last of each log and thread
  };

  Block& own() { return blocks_.at(watch_.seat); }
  Visit visit_by(int instruction, int warp, LaneMask lanes, Place place);
  bool is_over(const Visit& visit);

  Watch& watch_;
  const Ordering& ordering_;
  Agents& agents_;
  BySeat<Block> blocks_;
};

}  // namespace warploom::checks
