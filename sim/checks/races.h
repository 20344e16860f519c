// Finds races, and reads of shared memory that nothing wrote. For every word it remembers the last
// write and up to two reads since, and asks Ordering whether they come before each new access.
#pragma once

#include <vector>

#include "sim/checks/ordering.h"
#include "sim/checks/scope.h"
#include "sim/os/pages.h"
#include "sim/trace/observer.h"
#include "sim/trace/reporter.h"

namespace warploom::checks {

class RaceChecker final : public Observer {
 public:
  RaceChecker(Reporter& reporter, const std::vector<Region>& regions, const Scope& scope, int warps_per_block)
      : reporter_(reporter), regions_(regions), scope_(scope), ordering_(warps_per_block) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t block, size_t seat) override;
  void block_ends() override { ordering_.leave_for_good(); }
  void accesses(const Access& access) override;
  void fences(int warp, LaneMask lanes) override { ordering_.fence(warp, lanes); }
  void lanes_meet(int warp, LaneMask lanes) override { ordering_.warp_sync(warp, lanes); }
  void arrives(int warp, int barrier) override { ordering_.arrive(barrier, warp); }
  void releases(const BarrierRelease& release) override;

 private:
  struct Stamp {
    Ordering::Time time;  // 0 if there has been no access
    uint32_t thread : 10;
    uint32_t is_strong : 1;
    uint32_t instruction : 21;
  };

  // One stamp of each kind for every word, or for every half or byte once such a part is accessed.
  struct Shadow {
    int shift = 2;
    Pages writes;
    Pages reads;
    Pages other_reads;

    void cover(uint64_t bytes, int new_shift);
  };

  void check(const Access& access);
  void synchronise(const Access& access);
  Shadow& shadow_for(const Access& access);
  void check_reads(const Access& access, Shadow& shadow, Ordering::Time empty_before);
  void check_writes(const Access& access, Shadow& shadow, Ordering::Time empty_before);
  void report_race(const Access& access, int lane, Stamp earlier, bool earlier_wrote);
  void report_uninitialized(const Access& access, int lane);
  Stamp stamp_of(const Access& access, int lane) const;

  Reporter& reporter_;
  const std::vector<Region>& regions_;
  const Scope& scope_;
  Ordering ordering_;
  uint64_t block_ = 0;
  size_t seat_ = 0;
  std::vector<Shadow> global_;               // by region
  std::vector<std::vector<Shadow>> shared_;  // by seat, then region
};

}  // namespace warploom::checks
