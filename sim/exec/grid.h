// Runs a range of a launch's blocks on one host thread, cluster by cluster. One that waits for
// another stays resident while later ones start, as far as the GPU would have room for them.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "sim/exec/context.h"

namespace warploom::exec {

class GridRunner {
 public:
  // Whoever sets `is_in_vain` stops the runner before its next block.
  GridRunner(const LaunchState& state, uint64_t most_resident, const std::atomic<bool>& is_in_vain)
      : context_(state),
        is_in_vain_(is_in_vain),
        most_resident_(std::max<uint64_t>(most_resident / state.launch.shape.cluster_size(), 1)) {}

  // Both return false if the launch was stopped. The range is of turns, and holds whole clusters.
  bool run(uint64_t first, uint64_t end);
  bool finish();  // the blocks that are still waiting

  Context& context() { return context_; }

 private:
  // Observers have heard everything once this returns.
  bool to_the_end_of(const std::function<bool()>& work);
  void equip(Block& block);
  std::unique_ptr<Cluster> make_cluster();
  void start(Block& block, uint64_t number);
  void start(uint64_t turn);
  bool advance(size_t position);
  void drain_to(size_t resident);

  Context context_;
  const std::atomic<bool>& is_in_vain_;
  uint64_t most_resident_;  // clusters
  std::vector<std::unique_ptr<Cluster>> resident_;
  std::vector<std::unique_ptr<Cluster>> spare_;
};

}  // namespace warploom::exec
