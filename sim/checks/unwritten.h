// Finds reads of local and global memory that nothing has written. For shared memory, the race checker knows already.
#pragma once

#include "sim/checks/watch.h"

namespace warploom::checks {

// `bytes` has a bit for each of the lane's that is unwritten.
void doubt_unwritten(Watch& watch, const Access& access, int lane, uint32_t bytes);

// For later launches to know.
void note_as_written(Allocation& allocation, const ByteSet& bytes);

class UnwrittenChecker final : public Observer {
 public:
  UnwrittenChecker(Watch& watch, Device& device);

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { local_.take(seat); }
  void accesses(const Access& access) override;
  Patience patience_with(const Access& load) const override {
    return patient_if(load.area.space != ptx::Space::global || !device_.allocations()[load.area.allocation].written);
  }
  void starts(const AsyncOperation& operation) override;
  void takes_frame(int warp, int lane, Extent bytes, bool has_values) override;

  // Tells the device what was written, once the launch is known to stand.
  void hand_over() const;

 private:
  void check_local(const Access& access);
  void check_global(const Access& access, const ByteSet& earlier);
  ByteSet& written_in(const Area& area);
  uint64_t start_of(int warp, int lane) const { return (warp * kWarpSize + lane) * watch_.regions.front().bytes; }

  Watch& watch_;
  Device& device_;
  bool has_work_;
  BySeat<ByteSet> local_;         // of all a block's threads, one after another
  ByAllocation<ByteSet> global_;  // what this launch has written
};

}  // namespace warploom::checks
