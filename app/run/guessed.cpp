#include "app/run/guessed.h"

#include <algorithm>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

template <typename Test>
void add_guessed(const std::vector<Argument>& arguments, const Test& counts, std::vector<std::string>& names) {
  for (const Argument& it : arguments) {
    if (!it.guessed.empty() && counts(it) && std::ranges::count(names, it.name) == 0) names.push_back(it.name);
    if (!it.is_buffer()) add_guessed(it.fields, counts, names);
  }
}

template <typename Test>
std::vector<std::string> guesses_where(const Plan& plan, const Test& counts) {
  std::vector<std::string> names = plan.guessed;
  add_guessed(plan.arguments, counts, names);
  add_guessed(plan.variables, counts, names);
  return names;
}

// Integers may be sizes or indices, and so decide any address.
bool may_cause(const Argument& it, const Finding& finding) {
  if (it.name == finding.buffer) return true;
  return !is_float(it.element) && (!it.is_buffer() || std::ranges::count(it.guessed, "init") > 0);
}

}  // namespace

std::vector<std::string> guesses_in(const Plan& plan) {
  return guesses_where(plan, [](const Argument&) { return true; });
}

void admit_guesses(const Plan& plan, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const FindingKind kind = finding.kind;
    std::vector<std::string> names;
    if (finding.severity == Severity::error || kind == FindingKind::unwritten_output) {
      names = guesses_where(plan, [&](const Argument& it) { return may_cause(it, finding); });
    } else if (kind == FindingKind::partial_warp || kind == FindingKind::idle_sms) {
      std::ranges::copy_if(plan.guessed, std::back_inserter(names), [&](const std::string& key) {
        return key == "block" || (key == "grid" && kind == FindingKind::idle_sms);
      });
    }
    if (!names.empty())
      finding.message = sentences({finding.message, {"guess.may_be_the_cause"_id, {{"names", listed(names)}}}});
  }
}

}  // namespace warploom::app
