#include "app/text/language.h"

#include <array>

#include "sim/core/text.h"
#include "sim/os/files.h"
#include "sim/os/surroundings.h"
#include "sim/os/system.h"

namespace warploom::app {

std::span<const LanguageTraits> languages() {
  static constexpr auto kLanguages = std::to_array<LanguageTraits>({
      {Language::english, "en", english_catalogue},
      {Language::chinese, "zh", chinese_catalogue},
  });
  return kLanguages;
}

Language choose_language(std::string_view code) {
  std::string name(code);
  // The order in which gettext asks.
  for (const char* variable : {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (name.empty()) name = os::environment(variable).value_or("");
  }
  if constexpr (os::kIsWindows) {
    if (name.empty()) name = os::language_of_user();
  }
  for (const LanguageTraits& it : languages()) {
    if (lower_case(name).starts_with(it.code)) return it.language;
  }
  return Language::english;
}

const char* code_of(Language language) { return languages()[size_t(language)].code; }

const Catalogue& catalogue_of(Language language) { return languages()[size_t(language)].catalogue(); }

}  // namespace warploom::app
