// Finds each source line of one version of a kernel in another version, where it may have been moved or edited.
#pragma once

#include "app/run/lines.h"

namespace warploom::app {

struct LinePair {
  std::optional<LineFigures> before;  // none for a new line
  std::optional<LineFigures> after;   // none for a line that is gone

  const LineFigures& latest() const { return after ? *after : *before; }
};

// Every line is in one pair. Lines with the same words go together, and then those that share most of their words.
std::vector<LinePair> pair_lines(const std::vector<LineFigures>& before, const std::vector<LineFigures>& after);

}  // namespace warploom::app
