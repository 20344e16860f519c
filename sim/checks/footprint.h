// Which bytes of global memory a run of blocks read, and which it wrote.
#pragma once

#include "sim/checks/scope.h"
#include "sim/trace/observer.h"

namespace warploom::checks {

class Footprint final : public Observer {
 public:
  // It leaves out what the scope does, unless it is to keep every read.
  Footprint(const Scope& scope, bool keeps_every_read) : scope_(scope), keeps_every_read_(keeps_every_read) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::device_accesses);
    attention.listen(Topic::asynchrony);
  }
  void accesses(const Access& access) override;
  Patience patience_with(const Access& load) const override {
    return patient_if(load.area.space != ptx::Space::global || !(keeps_every_read_ || scope_.covers(load.area)));
  }
  void starts(const AsyncOperation& operation) override;

  // It wrote to an allocation that the scope left out.
  bool wrote_unexpectedly() const { return wrote_unexpectedly_; }
  void merge(const Footprint& other);
  // One of the two wrote a byte that the other read or wrote.
  bool conflicts_with(const Footprint& other) const;
  // Atomics that only contribute are kept apart until this is called. Returns whether they had their bytes to
  // themselves.
  bool has_contributions() const { return !contributed_.all().empty(); }
  bool settle_contributions();

  const Touched& of(size_t allocation) const;
  const std::map<size_t, Touched>& all() const { return allocations_.all(); }
  std::map<size_t, Touched> take() { return allocations_.take(); }

 private:
  // Null for memory that is left out.
  Touched* touched_by(const Area& area, ptx::MemoryUse::Kind kind);

  const Scope& scope_;
  bool keeps_every_read_;
  ByAllocation<Touched> allocations_;
  ByAllocation<ByteSet> contributed_;
  bool wrote_unexpectedly_ = false;
};

}  // namespace warploom::checks
