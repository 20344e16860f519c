#include "app/course/html.h"

#include <fmt/format.h>

#include "app/course/markdown.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestStyle = 1 << 20;

}  // namespace

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", int(letter)) : std::string(1, letter);
  }
  return html;
}

std::string from_markdown(std::string_view text) {
  std::string html;
  for (const Phrase& phrase : read_markdown(text)) {
    std::string part = escaped(phrase.text);
    if (phrase.is_code) part = fmt::format("<code>{}</code>", part);
    if (phrase.is_emphasised) part = fmt::format("<em>{}</em>", part);
    if (phrase.is_strong) part = fmt::format("<strong>{}</strong>", part);
    html += phrase.link.empty() ? part : fmt::format("<a href=\"{}\">{}</a>", escaped(phrase.link), part);
  }
  return html;
}

std::string web_page(std::string_view title, std::string_view body, Language language) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang={}>\n<meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src "
      "'unsafe-inline'\">\n<title>{}</title>\n<style>\n{}</style>\n<main>\n{}</main>\n</html>\n",
      Message("language.tag"_id).in(catalogue_of(language)), title,
      os::read_file(os::data_folder() / "assets/handout.css", kLargestStyle), body);
}

}  // namespace warploom::app
