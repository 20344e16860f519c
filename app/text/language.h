// The languages that Warploom speaks. docs/translating.md says how to add one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "sim/core/catalogue.h"

namespace warploom {
const Catalogue& chinese_catalogue();
}

namespace warploom::app {

enum class Language : uint8_t { english, chinese };

struct LanguageTraits {
  Language language;
  const char* code;  // the name of its folder in assets/languages
  const Catalogue& (*catalogue)();
};

// In the order of the enumeration.
std::span<const LanguageTraits> languages();

// "en" or "zh", as `--lang` gives it. If it is empty, the locale decides.
Language choose_language(std::string_view code);
const char* code_of(Language language);
const Catalogue& catalogue_of(Language language);

// One text in both languages. Either stands in for the other where that is missing.
struct Words {
  std::string english;
  std::string chinese;

  const std::string& in(Language language) const {
    return english.empty() || (language == Language::chinese && !chinese.empty()) ? chinese : english;
  }
  bool empty() const { return english.empty() && chinese.empty(); }
};

}  // namespace warploom::app
