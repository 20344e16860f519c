// Runs a range of a launch's blocks on one host thread, in index order. A block that waits for
// another stays resident while later ones start, as far as the GPU would have room for them.
#pragma once

#include <memory>
#include <vector>

#include "sim/exec/context.h"

namespace warploom::exec {

class GridRunner {
 public:
  GridRunner(const LaunchState& state, uint64_t most_resident) : context_(state), most_resident_(most_resident) {}

  // Both return false if a finding ended the launch.
  bool run(uint64_t first, uint64_t end);
  bool finish();  // the blocks that are still waiting

  Context& context() { return context_; }

 private:
  std::unique_ptr<Block> make_block();
  void start(uint64_t number);
  bool advance(size_t position);
  void drain_to(size_t resident);

  Context context_;
  uint64_t most_resident_;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> spare_;
};

}  // namespace warploom::exec
