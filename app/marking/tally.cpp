#include "app/marking/tally.h"

#include <algorithm>

namespace warploom::app {
namespace {

bool meets(const Judgement& run, const std::vector<std::string>& needs) {
  if (needs.empty()) return run.failures.empty() && run.unmet.empty();
  return std::ranges::none_of(needs, [&](const std::string& it) {
    return run.unmet.contains(it) || (it != need::kCompiles && run.unmet.contains(need::kOutput));
  });
}

}  // namespace

void Tally::add(const Settings& settings, Judgement judgement) {
  for (Verdict& failure : judgement.failures) {
    failure.settings = settings;
    const auto is_same = [&](const Verdict& it) {
      return it.kind == failure.kind && it.subject == failure.subject &&
             (!it.subject.empty() || it.line == failure.line);
    };
    if (std::ranges::none_of(failures_, is_same)) failures_.push_back(failure);
  }
  runs_.emplace_back(settings, std::move(judgement));
}

bool Tally::has(const std::string& kind, const std::string& subject) const {
  return std::ranges::any_of(failures_, [&](const Verdict& it) { return it.kind == kind && it.subject == subject; });
}

bool Tally::earns(const RubricItem& item) const {
  std::vector<Settings> chosen;
  for (Settings changes : item.settings) {
    changes.insert(overrides_.begin(), overrides_.end());
    chosen.push_back(task_.settings_with(changes));
  }
  return std::ranges::all_of(runs_, [&](const auto& run) {
    return (!chosen.empty() && std::ranges::count(chosen, run.first) == 0) || meets(run.second, item.needs);
  });
}

Mark Tally::mark() const {
  Mark mark{failures_};
  for (const RubricItem& item : rules_.rubric) mark.scores.push_back({item.name, item.points, earns(item)});
  return mark;
}

Mark failed(std::vector<Verdict> failures, const Rules& rules) {
  Mark mark{std::move(failures)};
  for (const RubricItem& item : rules.rubric) mark.scores.push_back({item.name, item.points, false});
  return mark;
}

}  // namespace warploom::app
