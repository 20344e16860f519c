// One streaming multiprocessor: four schedulers, and the units that they share. Cycles in which nothing can happen are
// skipped.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sim/device/occupancy.h"
#include "sim/timing/constant_caches.h"
#include "sim/timing/load_store_unit.h"
#include "sim/timing/request_queues.h"
#include "sim/timing/scheduler.h"
#include "sim/timing/waits.h"

namespace warploom::timing {

class Sm {
 public:
  // What all SMs have in common.
  struct Chip {
    const Profile& gpu;
    const Steps& steps;
    MemorySystem& memory;
    std::vector<TimingDetail::Stalls>& stalls;  // by PTX instruction
    int l1_bytes;
    double share;  // of the GPU, that is being timed
    std::function<void(Sm&, const TimedBlock&)> on_block_end;
  };

  Sm(int number, const Chip& chip);

  void admit(std::unique_ptr<TimedBlock> block, Cycle now);
  void run_until(Cycle horizon);

  Cycle next_issue() const;
  int number() const { return number_; }
  Cycle start() const { return start_; }
  Cycle cycles() const { return end_ - start_; }
  Cycle active_cycles() const { return cycles() - idle_; }  // in which it has a block
  // A probe sees only from the first instruction until the last, or until the last store has found room in a queue.
  Cycle start_up() const { return first_issue_ - start_; }
  Cycle probed_cycles() const { return std::max<Cycle>(last_seen_ - first_issue_, 0); }
  double issue_busy() const;
  double address_unit_busy() const { return address_unit_.busy(); }
  bool mostly_loads_constants() const { return constants_.busy() > 0.75 * address_unit_.busy(); }
  double pipe_busy(Pipe pipe) const;
  const LoadStoreUnit& load_store_unit() const { return memory_; }
  LoadStoreUnit& load_store_unit() { return memory_; }
  // Constants, barriers, matches and jumps by a register all pass through it.
  Server& address_unit() { return address_unit_; }
  const std::vector<std::unique_ptr<TimedBlock>>& blocks() const { return blocks_; }

  // Whoever changes a warp's wait prepares it anew, and then has the schedulers choose again.
  Waits& waits() { return waits_; }
  const Waits& waits() const { return waits_; }
  void prepare(TimedWarp& warp);
  void choose_again() {
    for (Scheduler& scheduler : schedulers_) scheduler.choose();
  }

 private:
  static constexpr int kStoresAProbeMisses = 8;

  int take_slot();
  void rank_blocks();
  void issue(Scheduler& scheduler, Cycle now);
  void jump(TimedWarp& warp, Cycle now);
  void start_work(TimedWarp& warp, const Step& step, Cycle now);
  void enqueue(TimedWarp& warp, const Step& step, Cycle now);
  void plan_service(Cycle now);
  void serve(int scheduler, Cycle now);
  void serve_memory(const RequestQueues::Entry& entry, Cycle now);
  void account(TimedWarp& warp, Cycle until, Stall stall, int32_t instruction);
  void end(TimedWarp& warp, Cycle now);
  void retire(TimedWarp& warp);
  static int place_of(const TimedWarp& warp) { return warp.run.slot / kSchedulers; }
  Scheduler& scheduler_of(const TimedWarp& warp) { return schedulers_[warp.run.slot % kSchedulers]; }

  int number_;
  const Chip& chip_;
  LoadStoreUnit memory_;
  Server address_unit_;
  ConstantCaches constants_;
  Waits waits_;
  std::array<Scheduler, kSchedulers> schedulers_;
  RequestQueues queues_;
  std::vector<std::unique_ptr<TimedBlock>> blocks_;  // the oldest first
  std::vector<int32_t> fetched_;  // the lines of instructions in its cache; empty if the whole kernel fits
  unsigned next_scheduler_ = 0;
  Cycle code_ready_ = 0;
  Cycle idle_ = 0;
  Server launcher_;
  Cycle start_ = -1;
  Cycle end_ = -1;
  Cycle first_issue_ = kNever;
  Cycle last_seen_ = 0;
  Backlog unserved_{kStoresAProbeMisses};
};

}  // namespace warploom::timing
