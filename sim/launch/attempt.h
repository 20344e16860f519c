// One go at running a launch's blocks, on one or more host threads.
#pragma once

#include <deque>
#include <optional>

#include "sim/exec/grid.h"
#include "sim/timing/model.h"

namespace warploom::exec {

class Attempt {
 public:
  Attempt(const LaunchState& state, int blocks_per_sm, std::optional<uint64_t> uploaded_bytes)
      : state_(state), blocks_per_sm_(blocks_per_sm), uploaded_bytes_(uploaded_bytes) {}

  // Returns false if the results may not be those of blocks run in order with every check made.
  // The launch must then start again from its inputs, on one thread and with no forecast of writes.
  bool run(int host_threads);

  void fill(Trace& trace);

 private:
  GridRunner& add_runner(bool is_one_of_many);
  void start_timing(uint64_t instructions_per_block);
  bool run_rest(uint64_t first, int host_threads);
  bool interfered();

  const LaunchState& state_;
  int blocks_per_sm_;
  std::optional<uint64_t> uploaded_bytes_;
  std::deque<GridRunner> runners_;  // in block order
  std::optional<timing::Model> model_;
  uint64_t timed_blocks_ = 0;
  bool too_long_to_time_ = false;
  bool ran_to_end_ = true;
};

}  // namespace warploom::exec
