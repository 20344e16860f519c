// Runs a range of a launch's blocks on one host thread, in index order. A block that waits for
// another stays resident while later ones start, as far as the GPU would have room for them.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sim/exec/context.h"

namespace warploom::exec {

class GridRunner {
 public:
  using Listener = std::function<void(timing::BlockActivity&&)>;

  GridRunner(const LaunchState& state, uint64_t most_resident) : context_(state), most_resident_(most_resident) {}

  // The listener gets each timed block's activity when the block ends.
  void listen(Listener listener) { listener_ = std::move(listener); }

  // Both return false if a finding ended the launch. Blocks before `timed_end` are timed.
  bool run(uint64_t first, uint64_t end, uint64_t timed_end);
  bool finish();  // the blocks that are still waiting

  Context& context() { return context_; }
  std::map<uint64_t, BlockDetail>& details() { return details_; }

 private:
  std::unique_ptr<Block> make_block();
  void start(uint64_t number, bool is_timed);
  bool advance(size_t position);
  void drain_to(size_t resident);

  Context context_;
  uint64_t most_resident_;
  Listener listener_;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> spare_;
  std::map<uint64_t, BlockDetail> details_;
};

}  // namespace warploom::exec
