#include "app/course/phrasebook.h"

#include <fmt/args.h>

#include <algorithm>
#include <cctype>

#include "app/scenario/table.h"
#include "sim/core/error.h"
#include "sim/os/files.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

constexpr char kMark = '\x01';
constexpr uint64_t kLargestFile = 1 << 20;
constexpr size_t kLongestSentence = 800;
constexpr size_t kMostRemembered = 20'000;

bool has_words(std::string_view text) {
  return std::ranges::adjacent_find(text, [](uint8_t a, uint8_t b) { return std::isalpha(a) && std::isalpha(b); }) !=
         text.end();
}

// A phrase may have been given a capital to start a sentence with.
bool starts_like(std::string_view text, std::string_view start) {
  return start.empty() || (!text.empty() && std::tolower(uint8_t(text[0])) == std::tolower(uint8_t(start[0])) &&
                           text.substr(1).starts_with(start.substr(1)));
}

bool has_clauses(std::string_view text) {
  return std::ranges::any_of(std::array{". ", ": ", "; ", " · "},
                             [&](const char* mark) { return text.find(mark) != std::string_view::npos; });
}

bool is_balanced(std::string_view text) { return std::ranges::count(text, '(') == std::ranges::count(text, ')'); }

std::string filled(const std::string& translation, const std::vector<std::string>& fillings) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const std::string& filling : fillings) arguments.push_back(filling);
  return fmt::vformat(translation, arguments);
}

}  // namespace

std::string as_is(std::string_view text) { return kMark + std::string(text); }
std::string_view unmarked(std::string_view text) { return text.substr(text.starts_with(kMark) ? 1 : 0); }

Phrasebook::Phrasebook(Language language) {
  const os::Path path = os::data_folder() / "assets" / "languages" / fmt::format("{}.toml", code_of(language));
  if (language != Language::english) *this = {path, os::read_file(path, kLargestFile)};
}

Phrasebook::Phrasebook(const std::string& name, std::string_view toml) {
  for (const auto& [english, translation] : parse_toml(name, toml)) {
    try {
      add(std::string(english.str()), translation.value_or(std::string()));
    } catch (const fmt::format_error& error) {
      refuse("{}:{}: the translation's holes do not fit the English ones: {}", name, translation.source().begin.line,
             error.what());
    }
  }
  std::ranges::stable_sort(patterns_, std::greater(), [](const Pattern& pattern) {
    size_t letters = 0;
    for (const std::string& words : pattern.words) letters += words.size();
    return letters;
  });
}

void Phrasebook::add(const std::string& english, const std::string& translation) {
  for (const std::string_view plural : {"(s)", "(es)"}) {
    if (const size_t at = english.find(plural); at != std::string::npos) {
      add(std::string(english).erase(at, plural.size()), translation);
      return add(std::string(english).replace(at, plural.size(), plural.substr(1, plural.size() - 2)), translation);
    }
  }
  Pattern pattern{.translation = translation};
  std::string_view rest = english;
  for (size_t open = 0;
       (open = rest.find('{')) != std::string_view::npos && rest.find('}', open) != std::string_view::npos;) {
    pattern.words.emplace_back(rest.substr(0, open));
    pattern.is_name.push_back(rest[open + 1] != '}');
    rest.remove_prefix(rest.find('}', open) + 1);
  }
  pattern.words.emplace_back(rest);
  filled(translation, std::vector<std::string>(pattern.is_name.size()));
  patterns_.push_back(std::move(pattern));
}

std::string Phrasebook::translate(std::string_view text) {
  if (patterns_.empty() || text.starts_with(kMark)) return std::string(unmarked(text));
  if (const size_t end = text.find('\n'); end != std::string_view::npos)
    return translate(text.substr(0, end)) + '\n' + translate(text.substr(end + 1));
  if (known_.size() > kMostRemembered) known_.clear();
  const std::optional<std::string>& translation = phrase(text);
  if (!translation && untranslated_.size() < kMostRemembered) untranslated_.emplace(text);
  return translation.value_or(std::string(text));
}

const std::optional<std::string>& Phrasebook::phrase(std::string_view text) {
  if (const auto known = known_.find(text); known != known_.end()) return known->second;
  std::optional<std::string>& translation = known_[std::string(text)];
  if (!has_words(text)) return translation = text;
  return translation = text.size() > kLongestSentence ? std::nullopt : by_pattern(text);
}

std::optional<std::string> Phrasebook::by_pattern(std::string_view text) {
  for (const Pattern& pattern : patterns_) {
    const std::string& start = pattern.words.front();
    if (!starts_like(text, start) || text.ends_with('.') != pattern.words.back().ends_with('.')) continue;
    std::vector<std::string> fillings;
    if (fill_holes(pattern, text.substr(start.size()), fillings)) return filled(pattern.translation, fillings);
  }
  return std::nullopt;
}

// Tries each place where the words after the next hole could stand, nearest first.
bool Phrasebook::fill_holes(const Pattern& pattern, std::string_view rest, std::vector<std::string>& fillings) {
  const size_t hole = fillings.size();
  if (hole == pattern.is_name.size()) return rest.empty();
  if (!rest.ends_with(pattern.words.back())) return false;
  const std::string& after = pattern.words[hole + 1];
  const bool is_last = hole + 1 == pattern.is_name.size();
  // Otherwise "line {}" would take all that follows the number.
  const bool takes_clauses = std::ranges::none_of(pattern.words, has_words) ||
                             (pattern.words[hole].empty() && after.starts_with(" (")) ||
                             (is_last && pattern.words[hole].ends_with(": "));
  for (size_t end = is_last ? rest.size() - after.size() : rest.find(after); end != std::string_view::npos;
       end = is_last ? std::string_view::npos : rest.find(after, end + 1)) {
    const std::string_view english = rest.substr(0, end);
    if (!takes_clauses && has_clauses(english)) break;
    if (!is_balanced(english)) continue;
    const std::optional<std::string> filling = pattern.is_name[hole] ? std::string(english) : phrase(english);
    if (!filling) continue;
    fillings.push_back(*filling);
    if (fill_holes(pattern, rest.substr(end + after.size()), fillings)) return true;
    fillings.pop_back();
  }
  return false;
}

}  // namespace warploom::app
