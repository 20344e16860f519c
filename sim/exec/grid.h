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

  // Gives each block's activity to the listener, if there is one, when the block ends.
  // Returns false if a finding ended the launch.
  bool run(uint64_t first, uint64_t end, const Listener& listener = nullptr);

  Context& context() { return context_; }
  std::map<uint64_t, BlockDetail>& details() { return details_; }

 private:
  std::unique_ptr<Block> make_block();
  void start(uint64_t number, bool is_timed);
  bool advance(size_t position, const Listener& listener);
  void drain_to(size_t resident, const Listener& listener);

  Context context_;
  uint64_t most_resident_;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> spare_;
  std::map<uint64_t, BlockDetail> details_;
};

}  // namespace warploom::exec
