// Finds an access that is inside the thread's or the block's memory, but in another array than it was meant for.
#pragma once

#include "sim/checks/origins.h"
#include "sim/checks/watch.h"

namespace warploom::checks {

class NeighbourChecker final : public Observer {
 public:
  // `variable_offsets` gives each local variable's place in its function's frame.
  NeighbourChecker(Watch& watch, const Origins& origins, std::span<const uint64_t> variable_offsets)
      : watch_(watch), origins_(origins), variable_offsets_(variable_offsets) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { dynamic_.take(seat); }
  void accesses(const Access& access) override;
  Patience patience_with(const Access& load) const override {
    return patient_if(origins_.array_of[load.site->instruction] < 0);
  }
  void starts(const AsyncOperation& operation) override;

 private:
  // One byte of dynamic shared memory.
  struct History {
    uint32_t arrays = 0;  // a bit for each name by which it has been written
    int writer = -1;      // the last instruction to do so
  };

  void check_local(const Access& access, const Origins::Array& array);
  void check_dynamic(const Access& access, int array);
  void report_overlap(const Access& access, int lane, int array, int writer);

  Watch& watch_;
  const Origins& origins_;
  std::span<const uint64_t> variable_offsets_;
  BySeat<std::vector<History>> dynamic_;
};

}  // namespace warploom::checks
