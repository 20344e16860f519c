// Brings what a kernel reads from its clocks into agreement with the timeline, or says why they mean less.
#pragma once

#include <functional>

#include "sim/launch/attempt.h"

namespace warploom::launch {

class ClockSetter {
 public:
  // It must outlive the attempts that follow these orders.
  explicit ClockSetter(Orders& orders);

  // `run_again` replaces the attempt.
  void settle(std::optional<Attempt>& attempt, const std::function<void()>& run_again);
  void add_note(const Attempt& attempt, Trace& trace) const;

 private:
  Orders& orders_;
  timing::Timeline timeline_;
  bool agrees_ = false;
};

}  // namespace warploom::launch
