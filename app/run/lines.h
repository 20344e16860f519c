// What each source line cost.
#pragma once

#include <string>
#include <vector>

#include "app/run/run.h"
#include "sim/analysis/counters.h"

namespace warploom::app {

struct LineFigures {
  std::string file;
  int line = 0;
  std::string text;
  analysis::Counters counters;
  TimingDetail::Stalls stalls{};  // of the timed blocks
  double time_share = 0;

  uint64_t warp_cycles() const;
  double lane_share() const;  // of 32, over its executions
};

// The lines that ran. None unless the trace has totals.
std::vector<LineFigures> figures_by_line(const Side& side, const Scenario& scenario);

// The path of the scenario's file that the compiler calls `name`; empty if there is none.
std::string path_of_source(const Scenario& scenario, std::string_view name);

}  // namespace warploom::app
