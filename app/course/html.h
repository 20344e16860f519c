// Web pages that stand alone: they load nothing and run nothing.
#pragma once

#include "app/text/language.h"

namespace warploom::app {

// Users' text stays text.
std::string escaped(std::string_view text);

// The same, but for its emphasis, code and links.
std::string from_markdown(std::string_view text);

// `title` and `body` are HTML.
std::string web_page(std::string_view title, std::string_view body, Language language);

}  // namespace warploom::app
