// One go at running a launch's blocks, on one or more host threads.
#pragma once

#include <deque>

#include "sim/launch/crew.h"
#include "sim/timing/listener.h"
#include "sim/timing/model.h"

namespace warploom::launch {

class Attempt {
 public:
  explicit Attempt(const Orders& orders)
      : orders_(orders), state_(orders.state), spots_(orders.options, orders.preparation, state_.launch.shape) {}

  // Returns false if the results may not be those of blocks run in order with every check made.
  // The launch must then start again from its inputs, on one thread and with no forecast of writes.
  bool run(int host_threads);
  // The writes that race with earlier reads, of which it is not yet known whether their values were used.
  checks::Foresight open_races();
  // For a kernel that reads a clock: when the model let it do so. None if the launch could not be timed.
  std::optional<timing::Timeline> timeline();
  timing::TimelineClock::Agreement agreement_with(const timing::Timeline& timeline) const;
  std::optional<int> first_clock_reader() const;
  void fill(Trace& trace);

 private:
  uint64_t instructions_so_far();
  void start_timing();
  void time_block(timing::BlockActivity&& activity);
  bool run_rest(uint64_t first, int host_threads);
  bool interfered();
  Findings findings_of_all();
  void make_up_for_blocks_left_out(Trace& trace);
  timing::Demand demand_of(const Trace& trace);

  const Orders& orders_;
  const exec::LaunchState& state_;
  SpotCheck spots_;
  std::deque<Crew> crews_;  // in block order
  std::optional<timing::Listener> listener_;
  std::optional<timing::Model> model_;
  uint64_t timed_blocks_ = 0;
  bool too_long_to_time_ = false;
  bool ran_to_end_ = true;
};

}  // namespace warploom::launch
