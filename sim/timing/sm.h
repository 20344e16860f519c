// One streaming multiprocessor. Each of its four schedulers has a quarter of the warps, and in each
// cycle issues one instruction from a warp that is ready. Cycles in which none is are skipped.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sim/device/occupancy.h"
#include "sim/timing/constant_caches.h"
#include "sim/timing/load_store_unit.h"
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
  double constants_busy() const { return constants_.busy(); }
  double pipe_busy(Pipe pipe) const;
  const LoadStoreUnit& load_store_unit() const { return memory_; }
  LoadStoreUnit& load_store_unit() { return memory_; }
  const std::vector<std::unique_ptr<TimedBlock>>& blocks() const { return blocks_; }

  // Whoever changes a warp's wait prepares it anew, and then has the schedulers choose again.
  Waits& waits() { return waits_; }
  const Waits& waits() const { return waits_; }
  void prepare(TimedWarp& warp);
  void choose_again() {
    for (Scheduler& scheduler : schedulers_) choose(scheduler);
  }

 private:
  struct Scheduler {
    static constexpr int kMostWarps = 32;
    Cycle next = kNever;  // when the chosen warp can issue
    Cycle clock = 0;      // the first cycle in which it has not yet issued
    int chosen = 0;
    int slots = 0;  // none is in use from here on
    std::array<Cycle, kMostWarps> ready{};
    std::array<Pipe, kMostWarps> needs{};
    std::array<TimedWarp*, kMostWarps> warps{};
    std::array<Cycle, kPipes> pipe_free{};
    std::array<Server, kPipes> pipes;
    std::array<double, kPipes> pipe_busy{};
    std::array<Cycle, kMostWarps> turn_began{};  // counted in instructions issued
    RegisterBanks banks;
    Backlog requests;
    Backlog constants;
    const TimedWarp* last = nullptr;
    Cycle issued = 0;
    Pipe last_pipe{};

    void occupy(const Step& step, Cycle now);
  };

  int take_slot();
  static void choose(Scheduler& scheduler);
  void issue(Scheduler& scheduler, TimedWarp& warp, Cycle now);
  void start_work(TimedWarp& warp, const Step& step, Cycle now);
  void account(TimedWarp& warp, Cycle until, Stall stall, int32_t instruction);
  Cycle gather_operands(Scheduler& scheduler, TimedWarp& warp, Cycle now);
  void retire(TimedWarp& warp, Cycle now);
  Scheduler& scheduler_of(const TimedWarp& warp) { return schedulers_[warp.run.slot % kSchedulers]; }

  int number_;
  const Chip& chip_;
  LoadStoreUnit memory_;
  ConstantCaches constants_;
  Waits waits_;
  std::array<Scheduler, kSchedulers> schedulers_;
  std::vector<std::unique_ptr<TimedBlock>> blocks_;
  std::vector<int32_t> fetched_;  // the lines of instructions in its cache; empty if the whole kernel fits
  unsigned next_scheduler_ = 0;
  Cycle code_ready_ = 0;
  Cycle idle_ = 0;
  Server launcher_;
  Cycle start_ = -1;
  Cycle end_ = -1;
  Cycle first_issue_ = kNever;
  Cycle last_seen_ = 0;
  Backlog unserved_;
};

}  // namespace warploom::timing
