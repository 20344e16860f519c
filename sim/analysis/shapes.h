// A kernel gets a buffer as a bare pointer. Its rows and layers show only in how it is indexed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/trace/trace.h"

namespace warploom::analysis {

struct ScalarArgument {
  std::string name;
  int64_t value = 0;
};

// Rows and columns; or layers, rows and columns; or an image's rows, columns and channels. The last row may be short.
// Empty if nothing suggests that the array is more than a list. It is an inference, and must be shown as one.
std::vector<int64_t> infer_shape(const Trace& trace, int region, std::span<const ScalarArgument> scalars);

}  // namespace warploom::analysis
