// What differs between two runs, A and B: by how much, at which lines, and why.
#pragma once

#include "app/run/line_pairs.h"

namespace warploom::app {

struct LineChange : LinePair {
  // The launch's cycles are shared among its lines as its warps' time is, so the lines' changes add up to the launch's.
  double cycles_before = 0;
  double cycles_after = 0;
  std::vector<Message> reasons;
  bool is_a_cause = false;  // its own work changed as well as its time. Other lines may only wait longer for it

  double change() const { return cycles_after - cycles_before; }
};

// Every line of either side, the causes first, and of those the largest change.
std::vector<LineChange> changes_by_line(const Side& a, const Scenario& of_a, const Side& b, const Scenario& of_b);

struct Changes {
  std::vector<Message> setup;  // how the launches differ, apart from their code
  Message verdict;
  std::vector<Message> reasons;
  Settings before;  // every figure, by name
  Settings after;
  std::vector<LineChange> lines;  // only those that changed
  std::vector<Message> outputs;   // none if they are the same, bit for bit
  std::vector<Finding> new_findings;
  std::vector<Finding> gone_findings;
  bool ends_with_error = false;  // B has one, new or not

  // `is_same_place` is given one of A's findings and one of B's.
  void compare_findings(std::vector<Finding> of_a, const std::vector<Finding>& of_b,
                        const std::function<bool(const Finding&, const Finding&)>& is_same_place);
};

Changes changes_between(const Run& a, const Run& b);

// "B is 2.4 times as fast as A", from their times.
Message compare_speeds(double a, double b);

}  // namespace warploom::app
