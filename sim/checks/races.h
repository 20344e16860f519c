// Finds accesses that nothing puts in order. For every word it remembers the last write and up to two reads since,
// and asks Ordering whether they come before each new access.
#pragma once

#include "sim/checks/copies.h"
#include "sim/checks/ordering.h"
#include "sim/checks/race_reports.h"
#include "sim/checks/scope.h"
#include "sim/os/pages.h"

namespace warploom::checks {

class RaceChecker final : public Observer {
 public:
  RaceChecker(Watch& watch, const Scope& scope, const RaceReports::Plan& plan);

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t block, size_t seat) override;
  void block_ends() override { ordering_.leave_for_good(); }
  void accesses(const Access& access) override;
  void fences(int warp, LaneMask lanes, int instruction) override;
  void commits(int warp, LaneMask lanes, Queue queue) override;
  void awaits(const GroupWait& wait) override;
  void lanes_meet(int warp, LaneMask lanes) override { ordering_.warp_sync(warp, lanes); }
  void arrives(int warp, int barrier) override { ordering_.arrive(barrier, warp); }
  void releases(const BarrierRelease& release) override;

  const RaceReports& reports() const { return reports_; }

 private:
  static constexpr Ordering::Time kUnderWay = UINT32_MAX;  // an asynchronous copy that no one has waited for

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
    Pages beneath;  // a strong write hides none that it is not in order with: a plain one, or else another block's

    void cover(uint64_t bytes, int new_shift);
  };

  struct Block {
    std::vector<Shadow> shared;  // by region
    Copies copies;
    bool has_looked = false;  // at what other blocks have done, through a volatile read or an atomic's result
  };

  // An instruction's modifiers, as far as they matter here.
  struct Manner {
    bool is_block_scoped = false;
    bool is_read_only = false;
    bool gives_a_used_result = false;
  };

  Shadow& shadow_for(const Access& access);
  Stamp stamp_of(const Access& access, int lane) const;
  Party party_of(Stamp stamp, bool writes) const;
  void check_reads(const Access& access, Shadow& shadow, Ordering::Time empty_before);
  void check_foreseen(const Access& access, const Shadow& shadow, Ordering::Time empty_before);
  void check_writes(const Access& access, Shadow& shadow, Ordering::Time empty_before);
  void check_against(const Access& access, int lane, const Shadow& shadow, size_t cell, Ordering::Time empty_before);
  void check_write(const Access& access, int lane, Shadow& shadow, size_t cell, Ordering::Time empty_before);
  bool conflicts(const Access& access, int lane, Stamp earlier, Ordering::Time empty_before);
  void doubt_read(const Access& access, int lane, uint32_t bytes, FindingKind kind, MessageId message, Stamp write);
  void report_now(const Access& access, int lane, FindingKind kind, MessageId message, Stamp earlier);
  Doubts::Describe describer(const Access& access, int lane, MessageId message, Stamp earlier) const;
  void follow_copies(const Access& access);
  void complete(const Copies::Copy& copy, Ordering::Time time);
  std::optional<Stamp> unseen_atomic(const Access& access, const Shadow& shadow, size_t cell) const;

  Watch& watch_;
  const Scope& scope_;
  RaceReports reports_;
  Ordering ordering_;
  std::vector<Manner> manners_;  // by instruction
  std::vector<Shadow> global_;   // by region
  BySeat<Block> block_;
};

}  // namespace warploom::checks
