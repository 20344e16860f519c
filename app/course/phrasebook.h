// Puts the window's English into another language, at the moment when it is shown. Findings and verdicts
// are saved in traces as English sentences, so it works on finished text: it finds the pattern that a
// sentence was made from, and fills in that pattern's translation.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/text/language.h"

namespace warploom::app {

// Marks a user's own text, which is never translated.
std::string as_is(std::string_view text);
std::string_view unmarked(std::string_view text);

class Phrasebook {
 public:
  Phrasebook() = default;  // leaves all as it is
  explicit Phrasebook(Language language);
  // See assets/languages/zh.toml. Throws InputError.
  Phrasebook(const std::string& name, std::string_view toml);

  // A line with no translation stays English.
  std::string translate(std::string_view text);
  const std::set<std::string>& untranslated() const { return untranslated_; }

 private:
  struct Pattern {
    std::vector<std::string> words;  // round the holes
    std::vector<bool> is_name;       // for each hole: what fills it is kept as it is
    std::string translation;
  };

  void add(const std::string& english, const std::string& translation);
  const std::optional<std::string>& phrase(std::string_view text);
  std::optional<std::string> by_pattern(std::string_view text);
  bool fill_holes(const Pattern& pattern, std::string_view rest, std::vector<std::string>& fillings);

  std::vector<Pattern> patterns_;  // those with the most words first
  std::map<std::string, std::optional<std::string>, std::less<>> known_;
  std::set<std::string> untranslated_;
};

}  // namespace warploom::app
