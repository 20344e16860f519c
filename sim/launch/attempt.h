// One go at running a launch's blocks, on one or more host threads.
#pragma once

#include <deque>

#include "sim/launch/timer.h"

namespace warploom::launch {

// A launch first tries short cuts that suit most kernels. These are the ways in which it can learn that one did not.
enum class Setback : uint8_t {
  none,
  shared_needs_checking,
  global_needs_checking,
  out_of_order,
  unlike_blocks,
  lopsided_sample
};

class Attempt {
 public:
  explicit Attempt(const Orders& orders)
      : orders_(orders), state_(orders.state), spots_(orders.options, orders.preparation, state_.launch.shape) {}

  // After a setback, the launch must start again from its inputs without that short cut.
  Setback run(int host_threads);
  // The writes that race with earlier reads, of which it is not yet known whether their values were used.
  checks::Foresight open_races();
  // For a kernel that reads a clock: when the model let it do so. None if the launch could not be timed.
  std::optional<timing::Timeline> timeline();
  timing::TimelineClock::Agreement agreement_with(const timing::Timeline& timeline) const;
  std::optional<int> first_clock_reader() const;
  Work work();
  void fill(Trace& trace);

 private:
  bool run_rest(uint64_t first, int host_threads);
  bool interfered();
  Setback setback();
  timing::Model* model() { return ran_to_end_ && timer_ ? timer_->model() : nullptr; }
  Findings findings_of_all();
  void make_up_for_blocks_left_out(Trace& trace);
  timing::Demand demand_of(const Trace& trace);

  const Orders& orders_;
  const exec::LaunchState& state_;
  SpotCheck spots_;
  std::atomic<bool> is_in_vain_ = false;
  std::deque<Crew> crews_;  // in block order
  std::optional<Timer> timer_;
  uint64_t timed_blocks_ = 0;
  bool ran_to_end_ = true;
};

}  // namespace warploom::launch
