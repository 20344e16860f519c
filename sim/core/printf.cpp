#include "sim/core/printf.h"

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "sim/core/bytes.h"

namespace warploom {
namespace {

constexpr int kWidestField = 4096;
constexpr size_t kMostPrinted = 16 << 20;

// The specification is built here, from checked pieces, and always matches the value's type.
template <typename T>
std::string format_one(const std::string& specification, T value) {
  std::string text(std::snprintf(nullptr, 0, specification.c_str(), value), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

std::string_view take_while(std::string_view& text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

int take_number(std::string_view& text, const PrintfArguments& arguments) {
  int number = 0;
  if (!take_while(text, "*").empty()) number = int(arguments.next(4));
  const std::string_view digits = take_while(text, "0123456789");
  std::from_chars(digits.begin(), digits.end(), number);
  return std::clamp(number, -kWidestField, kWidestField);
}

// `text` starts at a %, and loses one conversion.
std::string convert(std::string_view& text, const PrintfArguments& arguments) {
  const std::string_view whole = text;
  text.remove_prefix(1);
  std::string specification = "%" + std::string(take_while(text, "-+ #0"));
  take_while(text, "'");
  if (const int width = take_number(text, arguments); width != 0) specification += std::to_string(width);
  if (!take_while(text, ".").empty()) {
    if (const int precision = take_number(text, arguments); precision >= 0)
      specification += "." + std::to_string(precision);
  }
  const std::string_view length = take_while(text, "hlzjtqL");
  const char letter = text.empty() ? ' ' : text.front();
  text.remove_prefix(std::min<size_t>(1, text.size()));

  const auto is_one_of = [=](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  if (is_one_of("diouxX")) {
    const int bits = length.empty() ? 32 : length == "h" ? 16 : length == "hh" ? 8 : 64;
    const uint64_t value = low_bits(arguments.next(bits == 64 ? 8 : 4), bits);
    return format_one(specification + "ll" + letter,
                      static_cast<long long>(is_one_of("di") ? sign_extend(value, bits) : value));
  }
  if (is_one_of("fFeEgGaA")) return format_one(specification + letter, arguments.next_real());
  if (letter == 'c') return format_one(specification + letter, int(arguments.next(4)));
  if (letter == 's') return format_one(specification + letter, arguments.text_at(arguments.next(8)).c_str());
  if (letter == 'p') {
    const unsigned long long address = arguments.next(8);
    const std::string field = specification.substr(0, specification.find('.'));
    return address == 0 ? format_one(field + 's', "(nil)")
                        : format_one("%#" + specification.substr(1) + "llx", address);
  }
  return letter == '%' ? "%" : std::string(whole.substr(0, whole.size() - text.size()));
}

}  // namespace

std::string format_printf(std::string_view format, const PrintfArguments& arguments) {
  std::string text;
  while (!format.empty()) {
    const std::string_view plain = format.substr(0, format.find('%'));
    text += plain;
    format.remove_prefix(plain.size());
    if (!format.empty()) text += convert(format, arguments);
  }
  return text;
}

void append_printed(std::string& printed, std::string_view text) {
  if (printed.size() > kMostPrinted) return;
  printed += text.substr(0, kMostPrinted + 1 - printed.size());
  if (printed.size() > kMostPrinted) printed += "\n[the rest is left out: the kernel printed more than 16 MiB]\n";
}

}  // namespace warploom
