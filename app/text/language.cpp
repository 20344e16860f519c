#include "app/text/language.h"

#include "sim/core/text.h"
#include "sim/os/files.h"
#include "sim/os/surroundings.h"

namespace warploom::app {

Language choose_language(std::string_view code) {
  std::string name(code);
  // The order in which gettext asks.
  for (const char* variable : {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (name.empty()) name = os::environment(variable).value_or("");
  }
  return lower_case(name).starts_with("zh") ? Language::chinese : Language::english;
}

const char* code_of(Language language) { return language == Language::chinese ? "zh" : "en"; }

const Catalogue& catalogue_of(Language language) {
  return language == Language::chinese ? chinese_catalogue() : english_catalogue();
}

}  // namespace warploom::app
