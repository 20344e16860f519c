#include "app/scenario/data_file.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "app/scenario/text_file.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

std::vector<std::byte> read_raw(const std::string& name, std::string_view bytes, Element element) {
  if (bytes.size() % bytes_of(element) != 0)
    refuse("{} has {} bytes of data, which is not a whole number of {}", name, bytes.size(), name_of(element));
  const auto raw = std::as_bytes(std::span(bytes));
  return {raw.begin(), raw.end()};
}

std::vector<std::byte> as_elements(const std::vector<double>& values, Element element) {
  std::vector<std::byte> bytes(values.size() * bytes_of(element));
  store_elements(element, values, bytes.data());
  return bytes;
}

// A header such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } stands before the data.
std::vector<std::byte> read_npy(const std::string& name, std::string_view bytes, Element element) {
  ByteReader in(bytes, ".npy file");
  if (in.take(6) != "\x93NUMPY") refuse("{} is not a .npy file", name);
  const bool has_long_header = (in.read<uint16_t>() & 0xff) > 1;
  const std::string_view header = in.take(has_long_header ? in.read<uint32_t>() : in.read<uint16_t>());
  const std::vector<std::string_view> words = split(header, '\'');
  const std::string_view type = words.size() > 3 && words[1] == "descr" ? words[3] : "";
  const bool is_plain = type.size() == 3 && type[0] != '>' && header.find("True") == std::string_view::npos;
  const auto stored =
      is_plain ? element_named(fmt::format("{}{}", type[1] == 'b' ? 'u' : type[1], 8 * (type[2] - '0'))) : std::nullopt;
  if (!stored)
    refuse("{} must hold little-endian integers or floats in C order: save it with np.ascontiguousarray", name);
  std::vector<std::byte> raw = read_raw(name, in.rest(), *stored);
  if (*stored == element) return raw;
  std::vector<double> values;
  for (size_t at = 0; at < raw.size(); at += bytes_of(*stored)) values.push_back(load_element(*stored, &raw[at]));
  return as_elements(values, element);
}

std::optional<double> number_in(std::string cell) {
  std::erase_if(cell, [](char c) { return c == '"' || c == ' '; });
  std::ranges::replace(cell, ',', '.');  // a decimal comma, where something else separates the cells
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data() + cell.starts_with('+'), cell.data() + cell.size(), value);
  return error == std::errc() && end == cell.data() + cell.size() ? std::optional(value) : std::nullopt;
}

std::vector<std::byte> read_csv(const std::string& name, const std::string& text, Element element) {
  const std::string_view separators = ";\t|, ";
  const char separator = *std::find_if(separators.begin(), separators.end() - 1,
                                       [&](char c) { return text.find(c) != std::string::npos; });
  std::vector<double> values;
  bool may_be_header = true;
  int line = 0;
  for (const std::string_view row : split(text, '\n')) {
    ++line;
    const size_t before = values.size();
    for (const std::string_view cell : split(row, separator)) {
      if (trimmed(cell).empty() || trimmed(cell) == "\"\"") continue;
      const std::optional<double> value = number_in(std::string(cell));
      if (!value && !std::exchange(may_be_header, false))
        refuse("{}:{}: '{}' is not a number", name, line, trimmed(cell));
      if (!value) {
        values.resize(before);
        break;
      }
      values.push_back(*value);
    }
    may_be_header &= values.empty();
  }
  return as_elements(values, element);
}

}  // namespace

std::vector<std::byte> read_data(const std::string& name, std::string_view bytes, Element element) {
  const std::string lower = lower_case(name);
  if (lower.ends_with(".npy")) return read_npy(name, bytes, element);
  if (lower.ends_with(".csv") || lower.ends_with(".tsv") || lower.ends_with(".txt"))
    return read_csv(name, decode_text(bytes), element);
  return read_raw(name, bytes, element);
}

}  // namespace warploom::app
