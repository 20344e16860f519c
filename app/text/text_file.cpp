#include "app/text/text_file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

namespace warploom::app {
namespace {

std::optional<std::string> convert(std::string_view bytes, const char* encoding) {
  iconv_t converter = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string input(bytes);
  std::string text(3 * bytes.size() + 4, '\0');
  char* from = input.data();
  char* to = text.data();
  size_t unread = input.size();
  size_t room = text.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  return unread == 0 ? std::optional(text.substr(0, text.size() - room)) : std::nullopt;
}

// Without a mark, UTF-16 gives itself away by the zero half of each ASCII character.
const char* wide_encoding_of(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xff\xfe") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  return bytes.starts_with("\xfe\xff") || (bytes[0] == 0 && bytes[1] != 0) ? "UTF-16BE" : nullptr;
}

std::pair<char32_t, size_t> first_character(std::string_view text) {
  const auto lead = uint8_t(text[0]);
  const size_t length = std::clamp<size_t>(std::countl_one(lead), 1, text.size());
  char32_t code = length == 1 ? lead : lead & 0x7f >> length;
  for (size_t i = 1; i < length; ++i) code = code << 6 | (text[i] & 0x3f);
  return {code, length};
}

// Empty unless the character is typography that stands for a plain one.
std::string pasted_name_of(char32_t code) {
  static const std::map<char32_t, const char*> names{
      {0xa0, "a non-breaking space"},   {0xd7, "a multiplication sign"},
      {0x200b, "a zero-width space"},   {0x2013, "an en dash"},
      {0x2014, "an em dash"},           {0x2018, "a curly quote"},
      {0x2019, "a curly quote"},        {0x201c, "a curly quote"},
      {0x201d, "a curly quote"},        {0x202f, "a non-breaking space"},
      {0x2212, "a minus sign"},         {0x3000, "a full-width space"},
      {0x3001, "an ideographic comma"}, {0x3002, "an ideographic full stop"},
      {0x3010, "a full-width bracket"}, {0x3011, "a full-width bracket"}};
  if (code > 0xff00 && code <= 0xff5e) return fmt::format("a full-width '{}'", char(code - 0xfee0));
  return names.contains(code) ? names.at(code) : "";
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::optional<std::string> decoded;
  if (const char* wide = wide_encoding_of(bytes)) decoded = convert(bytes, wide);
  if (!decoded && std::ranges::all_of(bytes, [](char c) { return uint8_t(c) < 0x80; })) decoded = bytes;
  for (const char* encoding : {"UTF-8", "GB18030", "ISO-8859-1"}) {
    if (!decoded) decoded = convert(bytes, encoding);
  }
  std::string text = decoded.value_or(std::string(bytes));
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

std::string describe_character(std::string_view text) {
  const auto [code, length] = first_character(text);
  if (code >= ' ' && code < 0x7f) return fmt::format("'{}'", text[0]);
  const std::string name = pasted_name_of(code);
  return fmt::format("'{}' (U+{:04X}{}{})", code < 0xa0 ? "?" : text.substr(0, length), uint32_t(code),
                     name.empty() ? "" : ", ", name);
}

std::string find_pasted_character(const std::string& name, std::string_view code) {
  int line = 1;
  int column = 1;
  while (!code.empty()) {
    const auto [character, length] = first_character(code);
    if (character >= 0x80 && !pasted_name_of(character).empty()) {
      return fmt::format(
          "{}:{}: column {} has {}, as text pasted from a web page often does. Type the plain character instead", name,
          line, column, describe_character(code));
    }
    line += character == '\n';
    column = character == '\n' ? 1 : column + 1;
    code.remove_prefix(length);
  }
  return {};
}

}  // namespace warploom::app
