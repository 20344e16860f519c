// Finds accesses that nothing puts in order. For every word it remembers the last write and up to two reads since,
// and asks Ordering whether they come before each new access.
#pragma once

#include "sim/checks/race_reports.h"
#include "sim/checks/scope.h"
#include "sim/checks/stamps.h"

namespace warploom::checks {

class RaceChecker final : public Observer {
 public:
  RaceChecker(Watch& watch, const Scope& scope, const RaceReports::Plan& plan, Ordering& ordering, Stamps& stamps)
      : watch_(watch),
        scope_(scope),
        reports_(watch, plan),
        ordering_(ordering),
        stamps_(stamps),
        manners_(watch.survey.manners) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void block_ends() override { ordering_.leave_for_good(); }
  void accesses(const Access& access) override;
  Patience patience_with(const Access& load) const override {
    return patient_if(!scope_.covers(load.area) || scope_.screens(load.area.space));
  }
  void fences(int warp, LaneMask lanes, int instruction) override;
  void lanes_meet(int warp, LaneMask lanes) override { ordering_.warp_sync(warp, lanes); }
  void arrives(int warp, int barrier) override { ordering_.release(warp, kAllLanes, block_->arrivals[barrier]); }
  void releases(const BarrierRelease& release) override;

  const RaceReports& reports() const { return reports_; }

 private:
  struct Block {
    std::map<int, Clock> arrivals;  // at the barriers that only some of its warps use
    bool has_looked = false;        // at what other blocks have done, through a volatile read or an atomic's result
  };

  Stamp stamp_of(const Access& access, int lane) const;
  Party party_of(Stamp stamp, bool writes) const;
  void check_reads(const Access& access, Shadow& shadow, Time empty_before);
  void check_foreseen(const Access& access, const Shadow& shadow, Time empty_before);
  void check_writes(const Access& access, Shadow& shadow, Time empty_before);
  void check_against(const Access& access, int lane, const Shadow& shadow, size_t cell, Time empty_before);
  void check_write(const Access& access, int lane, Shadow& shadow, size_t cell, Time empty_before);
  bool conflicts(const Access& access, int lane, Stamp earlier, Time empty_before);
  void doubt_read(const Access& access, int lane, uint32_t bytes, FindingKind kind, MessageId message, Stamp write);
  void report_now(const Access& access, int lane, FindingKind kind, MessageId message, Stamp earlier);
  Doubts::Describe describer(const Access& access, int lane, MessageId message, Stamp earlier) const;
  std::optional<Stamp> unseen_atomic(const Access& access, const Shadow& shadow, size_t cell) const;

  Watch& watch_;
  const Scope& scope_;
  RaceReports reports_;
  Ordering& ordering_;
  Stamps& stamps_;
  const std::vector<Manner>& manners_;
  BySeat<Block> block_;
};

}  // namespace warploom::checks
