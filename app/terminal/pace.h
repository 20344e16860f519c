// What to say of work that takes a while: how far it is, how long it has taken, and how long it may yet take.
#pragma once

#include "sim/core/progress.h"
#include "sim/launch/options.h"

namespace warploom::app {

// Which option would shorten a simulation, if any would.
Message way_to_hurry(const launch::Options& options);

class Pace {
 public:
  explicit Pace(Message hint = {}) : hint_(std::move(hint)) {}

  // Call it often, with the seconds since the work began. It gives nothing between stages.
  Message look_at(const Progress& progress, double now);
  // A log gets a line after 5 seconds, and then ever fewer, down to one a minute.
  bool is_time_to_log(double now);
  // Given once, as soon as it is clear that the wait will be long.
  Message take_hint(double now);

 private:
  Message hint_;
  std::string_view stage_;
  uint64_t done_ = 0;
  uint64_t done_at_first_ = 0;  // when this stage was first seen
  double stage_began_ = 0;
  double left_ = 0;
  double next_log_ = 5;
};

}  // namespace warploom::app
