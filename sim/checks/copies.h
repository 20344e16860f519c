// Finds the races of asynchronous operations: with each other, and with ordinary accesses. For each piece of memory
// it remembers the last operation to write it and up to two that have read it since.
#pragma once

#include "sim/checks/copy_reports.h"
#include "sim/checks/scope.h"
#include "sim/checks/stamps.h"

namespace warploom::checks {

class CopyChecker final : public Observer {
 public:
  CopyChecker(Watch& watch, const Scope& scope, Ordering& ordering, Stamps& stamps, Agents& agents)
      : watch_(watch),
        scope_(scope),
        ordering_(ordering),
        stamps_(stamps),
        agents_(agents),
        reports_(watch, ordering, agents),
        shift_(std::countr_zero(unsigned(watch.survey.finest_operation))),
        ledgers_(watch) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void accesses(const Access& access) override;
  Patience patience_with(const Access& load) const override { return patient_if(!scope_.covers(load.area)); }
  void fences(int warp, LaneMask lanes, int instruction) override;
  void starts(const AsyncOperation& operation) override;

 private:
  using Stage = Agents::Stage;
  // What ordinary accesses have done to a cell since an operation wrote it.
  enum Touch : uint8_t { was_read = 1, was_written = 2 };

  struct Ledger {
    Pages writers;
    Pages readers;
    Pages other_readers;  // of another warpgroup
    Pages touches;
  };

  // One operation, or one lane's part of a cp.async, while its pieces are checked.
  struct Start {
    const AsyncOperation& operation;
    Mark mark;
    LaneMask lanes;                 // it is in order if it is for any of them
    std::array<Mark, 3> cleared{};  // those found in order last: a writer and two readers
    bool is_reported = false;       // once is enough
    bool lacks_a_fence = false;
  };

  // Cells are aligned as addresses are, which a region need not be.
  size_t cell_at(const Area& area, uint64_t offset) const { return (offset + area.address % 16) >> shift_; }
  Extent bytes_of_cell(const Area& area, size_t cell, const Extent& run) const;
  const Manner& manner_of(const Mark& mark) const { return watch_.survey.manners[mark.instruction]; }
  Ledger& ledger_for(const Area& area);

  void check_access(const Access& access, const Ledger& ledger, const Pages& marks, Stage stage);
  void check_map(const Access& access);
  void read(Start& start, const Area& area, const Extent& run);
  void write(Start& start, const Area& area, const Extent& run);
  bool is_clear(Start& start, size_t which, const Mark& earlier, Stage stage) const;
  void check_stamps(Start& start, const Area& area, const Extent& bytes, bool writes);
  bool precedes(Stamp stamp, const Start& start, bool is_read) const;
  bool is_fenced(Stamp stamp, const Start& start, const Area& area) const;

  Watch& watch_;
  const Scope& scope_;
  Ordering& ordering_;
  Stamps& stamps_;
  Agents& agents_;
  CopyReports reports_;
  int shift_;  // from bytes to cells
  ByArea<Ledger> ledgers_;
  // For global memory and for tensor maps, any fence since the write will do.
  Time global_fence_ = 0;
  Time map_fence_ = 0;
};

}  // namespace warploom::checks
