// The rules for instructions that a warp's lanes execute together: shuffles, votes and matrix operations. A GPU
// checks none of them, and what it gives when one is broken often looks right.
#pragma once

#include "sim/checks/watch.h"

namespace warploom::checks {

class WarpRules final : public Observer {
 public:
  explicit WarpRules(Watch& watch) : watch_(watch) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { attention_.take(seat); }
  void exchanges(const Exchange& exchange) override;
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void before(const Execution& execution) override;

 private:
  bool check_masks(const Exchange& exchange);
  void check_shuffle(const Exchange& exchange);
  void report(const Execution& execution, int lane, const Message& message);

  Watch& watch_;
  BySeat<Attention> attention_;
};

}  // namespace warploom::checks
