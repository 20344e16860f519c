// Finds a short formula for a size that was measured at several settings, so that it follows the sliders.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warploom::app {

struct SizeFactor {
  std::string text;
  std::vector<int64_t> values;  // at each setting
  double cost = 0;              // to read
};

// The product of its factors and `times`, divided by `over` and rounded up, with `plus` added.
struct SizeFormula {
  std::vector<std::string> factors;
  int64_t times = 1;
  int64_t over = 1;
  int64_t plus = 0;

  std::string text() const;
};

// It is never less than what was measured. A size that depends on data `is_rough`, and had better be generous than
// close.
SizeFormula formula_for_size(const std::vector<int64_t>& measured, const std::vector<SizeFactor>& factors,
                             bool is_rough);

// In brackets, unless it needs none as a factor.
std::string as_factor(const std::string& expression);
// `(n + block - 1) / block`
std::string rounded_up_quotient(const std::string& dividend, const std::string& divisor);

}  // namespace warploom::app
