#include "app/scenario/data_file.h"

#include <optional>

#include "app/scenario/csv_numbers.h"
#include "app/text/text_file.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

std::vector<std::byte> read_raw(const std::string& name, std::string_view bytes, Element element) {
  if (bytes.size() % bytes_of(element) != 0)
    refuse("data.odd_size"_id, {{"file", name}, {"bytes", bytes.size()}, {"type", name_of(element)}});
  const auto raw = std::as_bytes(std::span(bytes));
  return {raw.begin(), raw.end()};
}

// A header such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } stands before the data.
std::vector<std::byte> read_npy(const std::string& name, std::string_view bytes, Element element) {
  ByteReader in(bytes, "format.npy"_id);
  if (in.take(6) != "\x93NUMPY") refuse("data.not_npy"_id, {{"file", name}});
  const bool has_long_header = (in.read<uint16_t>() & 0xff) > 1;
  const std::string_view header = in.take(has_long_header ? in.read<uint32_t>() : in.read<uint16_t>());
  const std::vector<std::string_view> words = split(header, '\'');
  const std::string_view type = words.size() > 3 && words[1] == "descr" ? words[3] : "";
  const bool is_plain = type.size() == 3 && type[0] != '>' && header.find("True") == std::string_view::npos;
  const auto stored =
      is_plain ? element_named(fmt::format("{}{}", type[1] == 'b' ? 'u' : type[1], 8 * (type[2] - '0'))) : std::nullopt;
  if (!stored) refuse("data.npy_layout"_id, {{"file", name}});
  std::vector<std::byte> raw = read_raw(name, in.rest(), *stored);
  if (*stored == element) return raw;
  std::vector<double> values;
  for (size_t at = 0; at < raw.size(); at += bytes_of(*stored)) values.push_back(load_element(*stored, &raw[at]));
  raw.resize(values.size() * bytes_of(element));
  store_elements(element, values, raw.data());
  return raw;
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
