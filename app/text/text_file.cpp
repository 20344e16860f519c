#include "app/text/text_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "sim/core/error.h"

namespace warploom::app {
namespace {

std::pair<char32_t, size_t> first_character(std::string_view text) {
  const auto lead = uint8_t(text[0]);
  const size_t length = std::clamp<size_t>(std::countl_one(lead), 1, text.size());
  char32_t code = length == 1 ? lead : lead & 0x7f >> length;
  for (size_t i = 1; i < length; ++i) code = code << 6 | (text[i] & 0x3f);
  return {code, length};
}

// Empty unless the character is typography that stands for a plain one.
Message pasted_name_of(char32_t code) {
  static const std::map<char32_t, MessageId> names{
      {0xa0, "character.hard_space"_id},    {0xd7, "character.times"_id},         {0x200b, "character.zero_width"_id},
      {0x2013, "character.en_dash"_id},     {0x2014, "character.em_dash"_id},     {0x2018, "character.curly_quote"_id},
      {0x2019, "character.curly_quote"_id}, {0x201c, "character.curly_quote"_id}, {0x201d, "character.curly_quote"_id},
      {0x202f, "character.hard_space"_id},  {0x2212, "character.minus"_id},       {0x3000, "character.wide_space"_id},
      {0x3001, "character.comma"_id},       {0x3002, "character.full_stop"_id},   {0x3010, "character.wide_bracket"_id},
      {0x3011, "character.wide_bracket"_id}};
  if (code > 0xff00 && code <= 0xff5e) return {"character.wide"_id, {{"text", std::string(1, char(code - 0xfee0))}}};
  return names.contains(code) ? names.at(code) : Message();
}

}  // namespace

Message describe_character(std::string_view text) {
  const auto [code, length] = first_character(text);
  if (code >= ' ' && code < 0x7f) return {"character.plain"_id, {{"text", text.substr(0, 1)}}};
  const std::string_view shown = code < 0xa0 ? "?" : text.substr(0, length);
  const std::string number = fmt::format("{:04X}", uint32_t(code));
  const Message name = pasted_name_of(code);
  if (name.empty()) return {"character.numbered"_id, {{"text", shown}, {"number", number}}};
  return {"character.named"_id, {{"text", shown}, {"number", number}, {"name", name}}};
}

void refuse_pasted_characters(const std::string& file, std::string_view code) {
  int line = 1;
  int column = 1;
  while (!code.empty()) {
    const auto [character, length] = first_character(code);
    if (character >= 0x80 && !pasted_name_of(character).empty())
      refuse_at(file, line, {"character.pasted"_id, {{"column", column}, {"character", describe_character(code)}}});
    line += character == '\n';
    column = character == '\n' ? 1 : column + 1;
    code.remove_prefix(length);
  }
}

}  // namespace warploom::app
