#include "sim/core/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace warploom {
namespace {

struct Filler {
  const Catalogue& catalogue;
  std::string_view style;

  std::string operator()(const Message& message) const { return (*this)(catalogue.words_for(message)); }

  std::string operator()(std::string text) const {
    if (style == "^" && !text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] += 'A' - 'a';
    return text;
  }

  template <typename Number>
    requires std::is_arithmetic_v<Number>
  std::string operator()(Number number) const {
    if (const size_t bar = style.find('|'); bar != std::string_view::npos) {
      const bool is_alone = style.starts_with('?');
      const std::string_view word = number == 1 ? style.substr(is_alone, bar - is_alone) : style.substr(bar + 1);
      return is_alone ? std::string(word) : fmt::format("{} {}", Filler{catalogue, ","}(number), word);
    }
    if (style == ",") return fmt::format("{}{}", number < Number{} ? "-" : "", fmt::group_digits(magnitude(number)));
    // A style is for whole numbers or for reals, and takes the argument as what it is for.
    const std::string format = fmt::format("{{:{}}}", style == "^" ? "" : style);
    if (style.ends_with('x')) return fmt::format(fmt::runtime(format), magnitude(number));
    if (style.ends_with('f') || style.ends_with('g')) return fmt::format(fmt::runtime(format), double(number));
    return fmt::format(fmt::runtime(format), number);
  }

  static uint64_t magnitude(uint64_t number) { return number; }
  static uint64_t magnitude(int64_t number) { return number < 0 ? 0 - uint64_t(number) : number; }
  static uint64_t magnitude(double number) { return std::abs(number) < 0x1p63 ? std::llround(std::abs(number)) : 0; }
};

}  // namespace

std::vector<PatternPiece> pieces_of(std::string_view pattern) {
  std::vector<PatternPiece> pieces;
  while (!pattern.empty()) {
    const size_t brace = pattern.find_first_of("{}");
    const size_t close = pattern.find('}', brace);
    if (brace != std::string_view::npos && pattern.substr(brace + 1).starts_with(pattern[brace])) {
      pieces.push_back({pattern.substr(0, brace + 1)});
      pattern.remove_prefix(brace + 2);
    } else if (close == std::string_view::npos || close == brace) {
      pieces.push_back({std::exchange(pattern, {})});
    } else {
      const std::string_view hole = pattern.substr(brace + 1, close - brace - 1);
      const std::string_view name = hole.substr(0, hole.find(':'));
      pieces.push_back({pattern.substr(0, brace), name, hole.substr(std::min(name.size() + 1, hole.size()))});
      pattern.remove_prefix(close + 1);
    }
  }
  return pieces;
}

std::string Catalogue::words_for(const Message& message) const {
  const auto pattern = patterns_.find(message.id());
  if (pattern == patterns_.end()) return std::string(message.id());
  const std::span<const Message::Argument> arguments = message.arguments();
  std::string text;
  for (const PatternPiece& piece : pieces_of(pattern->second)) {
    text += piece.words;
    if (piece.name.empty()) continue;
    const auto argument = std::ranges::find(arguments, piece.name, &Message::Argument::name);
    text += argument == arguments.end() ? fmt::format("{{{}}}", piece.name)
                                        : std::visit(Filler{*this, piece.style}, argument->value);
  }
  return text;
}

}  // namespace warploom
