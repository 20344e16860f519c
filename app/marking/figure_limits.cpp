#include "app/marking/figure_limits.h"

#include <algorithm>

#include "app/run/figures.h"

namespace warploom::app {
namespace {

// The source line at which the figure is greatest, or 0 if it is not made of counters.
int worst_line(const Expression& figure, Scope scope, const Side& side) {
  if (side.kernel() == nullptr) return 0;
  const std::vector<std::string> used = figure.names();
  int worst = 0;
  double most = 0;
  for (const auto& [source, counters] : analysis::counters_by_line(*side.kernel(), side.trace)) {
    bool is_counted = false;
    for (const auto& [name, count] : named_counts(counters)) {
      scope.names[name] = Number::of_real(double(count));
      is_counted |= std::ranges::count(used, name) > 0;
    }
    if (const double value = figure.evaluate(scope).real; is_counted && value > most) {
      most = value;
      worst = source.line;
    }
  }
  return worst;
}

}  // namespace

Settings figures_for(const std::vector<FigureLimit>& limits, const Trial& trial, const Settings& parameters) {
  Settings figures = trial.figures();
  const auto is_lacking = [&](const std::optional<Expression>& expression) {
    return expression && std::ranges::any_of(expression->names(), [&](const std::string& name) {
             return !parameters.contains(name) && !figures.contains(name.substr(name.find('.') + 1));
           });
  };
  if (std::ranges::any_of(limits, [&](const FigureLimit& it) {
        return is_lacking(it.figure) || is_lacking(it.at_least) || is_lacking(it.at_most);
      })) {
    launch::Options timed = trial.options();
    timed.timing = launch::Timing::automatic;
    figures = trial.again(timed).figures();
  }
  // As decimals, so that 9 sectors in 2 requests are not 4 for each.
  for (auto& [name, value] : figures) value = Number::of_real(value.real);
  return figures;
}

Verdict hold_to(const FigureLimit& limit, const Settings& names, const Side& side) {
  const Scope scope{names};
  const double value = limit.figure.evaluate(scope).real;
  const double least = limit.at_least ? limit.at_least->evaluate(scope).real : 0;
  const double most = limit.at_most ? limit.at_most->evaluate(scope).real : 0;
  Verdict verdict{"figure"};
  // 0 / 0, as with no request at all, is not too much, and is too little.
  if (limit.at_most && value > most) {
    verdict.line = worst_line(limit.figure, scope, side);
    verdict.reason = {"verdict.too_much"_id, {{"figure", limit.figure.text()}, {"value", value}, {"most", most}}};
    if (verdict.line > 0) verdict.add({"verdict.worst_line"_id, {{"line", verdict.line}}});
  } else if (limit.at_least && !(value >= least)) {
    verdict.reason = {"verdict.too_little"_id, {{"figure", limit.figure.text()}, {"value", value}, {"least", least}}};
  } else {
    return {};
  }
  verdict.add(Message::as_is(limit.hint));
  verdict.subject = limit.figure.text();
  return verdict;
}

}  // namespace warploom::app
