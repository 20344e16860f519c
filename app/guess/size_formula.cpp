#include "app/guess/size_formula.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "sim/core/geometry.h"
#include "sim/core/source_text.h"

namespace warploom::app {
namespace {

constexpr size_t kMostFactors = 4;
constexpr size_t kMostFactorsDivided = 2;

bool is_plain_number(const std::string& text) {
  return !text.empty() && text.size() < 12 && text.find_first_not_of("0123456789") == std::string::npos;
}

// Tries every short product, and keeps the one that is best to read for the room that it wastes.
class FormulaSearch {
 public:
  FormulaSearch(const std::vector<int64_t>& measured, const std::vector<SizeFactor>& factors, bool is_rough)
      : measured_(measured), is_rough_(is_rough) {
    std::ranges::copy_if(factors, std::back_inserter(factors_), [&](const SizeFactor& it) { return may_matter(it); });
    extend({}, std::vector<double>(measured.size(), 1), 0, 0);
  }

  SizeFormula best;

 private:
  bool may_matter(const SizeFactor& factor) const {
    for (size_t i = 0; i < measured_.size(); ++i) {
      if (factor.values[i] < 1 || (factor.values[i] != factor.values[0] && measured_[i] == measured_[0])) return false;
    }
    return factor.values[0] > 1 || std::ranges::max(factor.values) > 1;
  }

  void extend(const SizeFormula& formula, const std::vector<double>& product, size_t first_factor, double cost) {
    if (cost >= best_cost_) return;
    complete(formula, product, cost);
    const bool is_ample = product[0] > double(measured_[0]) && formula.factors.size() >= kMostFactorsDivided;
    for (size_t next = first_factor; next < factors_.size() && formula.factors.size() < kMostFactors && !is_ample;
         ++next) {
      SizeFormula longer = formula;
      longer.factors.push_back(factors_[next].text);
      std::vector<double> larger = product;
      for (size_t i = 0; i < larger.size(); ++i) larger[i] *= double(factors_[next].values[i]);
      extend(longer, larger, next, cost + factors_[next].cost);
    }
  }

  void complete(const SizeFormula& formula, const std::vector<double>& product, double cost) {
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < product.size(); ++i) {
      least = std::min(least, double(measured_[i]) / product[i]);
      most = std::max(most, double(measured_[i]) / product[i]);
    }
    const auto times = std::max<int64_t>(std::llround(std::ceil(most)), 1);
    // From one setting alone, a plain number is the least likely to be right at another.
    const double number_cost = !formula.factors.empty() ? 1.1 : measured_.size() == 1 ? 4 : 1.6;
    weigh({formula.factors, times}, product, cost + (times > 1 ? number_cost : 0));
    if (is_rough_ || formula.factors.empty()) return;
    if (most <= 0.5 && formula.factors.size() <= kMostFactorsDivided)
      weigh({formula.factors, 1, int64_t(1 / most)}, product, cost + 2.5);
    for (const int64_t whole : {int64_t{1}, int64_t(least)}) {
      int64_t plus = 0;
      for (size_t i = 0; i < product.size(); ++i) plus = std::max(plus, measured_[i] - whole * int64_t(product[i]));
      if (whole >= 1 && plus > 0 && (measured_.size() > 1 || 8 * plus <= measured_[0]))
        weigh({formula.factors, whole, 1, plus}, product, cost + (whole > 1 ? 2.5 : 1.5));
    }
  }

  void weigh(const SizeFormula& formula, const std::vector<double>& product, double cost) {
    double waste = 0;
    for (size_t i = 0; i < product.size(); ++i) {
      const double size = std::ceil(product[i] * double(formula.times) / double(formula.over)) + double(formula.plus);
      waste = std::max(waste, 1 - double(measured_[i]) / size);
    }
    // A factor such as `n - 1` is worth having only if the formula is then exact.
    if (waste > 0 && !is_rough_) cost += cost - 0.6 * double(formula.factors.size());
    cost += waste * (is_rough_ ? 12 : 24);
    if (cost >= best_cost_) return;
    best_cost_ = cost;
    best = formula;
  }

  const std::vector<int64_t>& measured_;
  bool is_rough_;
  std::vector<SizeFactor> factors_;
  double best_cost_ = INFINITY;
};

}  // namespace

std::string as_factor(const std::string& expression) {
  const bool is_product =
      std::ranges::all_of(expression, [](char c) { return is_name_letter(c) || c == ' ' || c == '*'; });
  return is_product ? expression : "(" + expression + ")";
}

std::string rounded_up_quotient(const std::string& dividend, const std::string& divisor) {
  if (divisor == "1") return dividend;
  if (is_plain_number(divisor) && is_plain_number(dividend))
    return std::to_string(divide_up(std::stoll(dividend), std::stoll(divisor)));
  if (is_plain_number(divisor)) return fmt::format("({} + {}) / {}", dividend, std::stoll(divisor) - 1, divisor);
  const bool is_name = std::ranges::all_of(divisor, is_name_letter);
  return fmt::format("({} + {} - 1) / {}", dividend, divisor, is_name ? divisor : "(" + divisor + ")");
}

std::string SizeFormula::text() const {
  std::vector<std::string> parts;
  if (times > 1 || factors.empty()) parts.push_back(std::to_string(times));
  std::ranges::transform(factors, std::back_inserter(parts), as_factor);
  const std::string product =
      parts.size() == 1 && !factors.empty() ? factors[0] : fmt::to_string(fmt::join(parts, " * "));
  return rounded_up_quotient(product, std::to_string(over)) + (plus > 0 ? fmt::format(" + {}", plus) : "");
}

SizeFormula formula_for_size(const std::vector<int64_t>& measured, const std::vector<SizeFactor>& factors,
                             bool is_rough) {
  return FormulaSearch(measured, factors, is_rough).best;
}

}  // namespace warploom::app
