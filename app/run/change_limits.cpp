#include "app/run/change_limits.h"

#include <charconv>

#include "app/run/sentences.h"
#include "app/text/suggestion.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

double limited_figure(const Settings& figures, const std::string& name, const char* side) {
  if (figures.contains(name)) return figures.at(name).real;
  std::vector<std::string> known;
  for (const auto& entry : figures) known.push_back(entry.first);
  refuse("changes.no_figure"_id, {{"side", side}, {"name", name}, {"help", did_you_mean(name, known)}});
}

}  // namespace

ChangeLimit ChangeLimit::parse(Way way, const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '=');
  if (parts.size() != 2) refuse("changes.bad_limit"_id, {{"text", text}});
  std::string_view amount = trimmed(parts[1]);
  ChangeLimit limit{way, std::string(trimmed(parts[0])), 0, amount.ends_with('%')};
  if (limit.is_percentage) amount = trimmed(amount.substr(0, amount.size() - 1));
  if (amount.starts_with('+')) amount.remove_prefix(1);
  const auto [end, error] = std::from_chars(amount.data(), amount.data() + amount.size(), limit.amount);
  if (error != std::errc() || end != amount.data() + amount.size() || !std::isfinite(limit.amount) || limit.amount < 0)
    refuse("changes.bad_limit"_id, {{"text", text}});
  return limit;
}

JudgedLimit judge(const ChangeLimit& limit, const Changes& changes) {
  const double before = limited_figure(changes.before, limit.figure, "A");
  const double after = limited_figure(changes.after, limit.figure, "B");
  const bool is_increase = limit.way == ChangeLimit::Way::increase;
  const double allowed = limit.is_percentage ? std::abs(before) * limit.amount / 100 : limit.amount;
  return {limit.figure,
          (is_increase ? after - before : before - after) <= allowed,
          {is_increase ? "changes.may_rise"_id : "changes.may_fall"_id,
           {{"figure", limit.figure},
            {"before", three_digits(before)},
            {"after", three_digits(after)},
            {"limit", fmt::format("{:g}{}", limit.amount, limit.is_percentage ? "%" : "")}}}};
}

}  // namespace warploom::app
