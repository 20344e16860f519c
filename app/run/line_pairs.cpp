#include "app/run/line_pairs.h"

#include <algorithm>
#include <cctype>

namespace warploom::app {
namespace {

constexpr double kLeastLikeness = 0.5;
// Only lines this near each other are tried, so that the work does not grow with the square of a long file.
constexpr int kFurthestMove = 200;

using Tokens = std::vector<std::string>;

// Names, numbers and single signs, sorted, without any comment. A line whose text is not known has only its number.
Tokens tokens_of(const LineFigures& line) {
  if (line.text.empty()) return {fmt::format("{}:{}", line.file, line.line)};
  const auto is_of_a_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  Tokens tokens;
  char last = ' ';
  for (const char letter : std::string_view(line.text).substr(0, line.text.find("//"))) {
    if (is_of_a_word(letter) && is_of_a_word(last)) {
      tokens.back() += letter;
    } else if (letter != ' ' && letter != '\t') {
      tokens.emplace_back(1, letter);
    }
    last = letter;
  }
  std::ranges::sort(tokens);
  return tokens;
}

// From 0 to 1, by the letters of the tokens that both have. So a name counts for more than a bracket.
double likeness_of(const Tokens& a, const Tokens& b) {
  const auto letters_in = [](const Tokens& tokens) {
    size_t letters = 0;
    for (const std::string& token : tokens) letters += token.size();
    return double(letters);
  };
  Tokens common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return 2 * letters_in(common) / std::max(letters_in(a) + letters_in(b), 1.0);
}

struct Match {
  double likeness;
  int neighbours;  // that are the same on both sides, which tells one __syncthreads() from another
  int distance;
  int before;
  int after;
};

// The best first.
std::vector<Match> possible_matches(const std::vector<LineFigures>& before, const std::vector<LineFigures>& after) {
  std::vector<Tokens> old_lines;
  std::vector<Tokens> new_lines;
  std::ranges::transform(before, std::back_inserter(old_lines), tokens_of);
  std::ranges::transform(after, std::back_inserter(new_lines), tokens_of);
  const auto are_same = [&](size_t a, size_t b) {
    return int(a < old_lines.size() && b < new_lines.size() && old_lines[a] == new_lines[b]);
  };
  std::vector<Match> matches;
  for (int a = 0; a < std::ssize(before); ++a) {
    const int middle = int(a * after.size() / before.size());
    for (int b = std::max(middle - kFurthestMove, 0); b < std::min(middle + kFurthestMove, int(after.size())); ++b) {
      const double likeness = likeness_of(old_lines[a], new_lines[b]);
      if (likeness >= kLeastLikeness)
        matches.push_back({likeness, are_same(a - 1, b - 1) + are_same(a + 1, b + 1), std::abs(b - middle), a, b});
    }
  }
  std::ranges::stable_sort(matches, {},
                           [](const Match& it) { return std::tuple(-it.likeness, -it.neighbours, it.distance); });
  return matches;
}

}  // namespace

std::vector<LinePair> pair_lines(const std::vector<LineFigures>& before, const std::vector<LineFigures>& after) {
  std::vector<LinePair> pairs;
  pairs.reserve(after.size());
  for (const LineFigures& line : after) pairs.push_back({std::nullopt, line});
  std::vector<bool> is_paired(before.size());
  for (const Match& match : possible_matches(before, after)) {
    if (is_paired[match.before] || pairs[match.after].before) continue;
    is_paired[match.before] = true;
    pairs[match.after].before = before[match.before];
  }
  for (size_t i = 0; i < before.size(); ++i) {
    if (!is_paired[i]) pairs.push_back({before[i], std::nullopt});
  }
  return pairs;
}

}  // namespace warploom::app
