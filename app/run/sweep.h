// Every figure of a run, for each value of one parameter.
#pragma once

#include "app/run/runner.h"

namespace warploom::app {

inline constexpr int kPointsInASweep = 12;
inline constexpr int kPositionsOfASlider = 400;

struct Sweep {
  struct Point {
    Settings settings;
    Settings figures;  // measured ones too, where there is a recording
    Message problem;   // instead of the figures
  };

  std::string parameter;
  std::vector<Point> points;  // by value
};

// The other parameters stay as in `base`. It visits a spread of the range, and every value that was recorded.
Sweep sweep(const Run& base, const std::string& parameter, const std::vector<Run>& recorded, Runner& runner,
            RunOptions options);

}  // namespace warploom::app
