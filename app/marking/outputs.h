// Holds what a submission left behind against what the model answer did.
#pragma once

#include "app/marking/trial.h"
#include "app/marking/verdict.h"

namespace warploom::app {

struct Tolerance {
  double relative = 0;
  double absolute = 0;
  // For inputs that the task's author has not seen, with which sums may round or cancel differently.
  bool is_lenient = false;

  bool allows(double value, double wanted) const;
};

// Names the first wrong element, and the thread that wrote it. Integers must be exact.
Verdict compare_buffer(const Trial& trial, const Trial& answer, size_t buffer, Tolerance tolerance,
                       bool names_the_writer = true);

// A GPU promises no order among threads' lines. Decimals within a line may differ by the tolerance.
Verdict compare_printed(std::string_view printed, std::string_view wanted, bool in_order, Tolerance tolerance);

}  // namespace warploom::app
