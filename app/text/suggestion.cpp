#include "app/text/suggestion.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

Message did_you_mean(std::string_view word, std::span<const std::string> known) {
  const auto distance = [lower = lower_case(word)](const std::string& name) {
    return edit_distance(lower, lower_case(name));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > std::max(nearest->size(), word.size()) / 2) return {};
  return {"text.did_you_mean"_id, {{"word", *nearest}}};
}

}  // namespace warploom::app
