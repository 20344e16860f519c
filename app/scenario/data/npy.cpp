#include "app/scenario/data/npy.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "app/scenario/data/exact.h"
#include "app/scenario/data/zip.h"
#include "app/text/encoding.h"
#include "app/text/suggestion.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kMostAxes = 64;  // as in NumPy

struct NpyLayout {
  Element element = Element::f32;
  bool is_big_endian = false;
  bool is_by_columns = false;   // Fortran's order
  std::vector<uint64_t> shape;  // without the axes of length 1, which change no order
  uint64_t count = 1;           // UINT64_MAX for any more than that
};

// A header is Python, such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }. This gives what follows
// a key's colon.
std::string_view after_key(const std::string& name, std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse("npy.header"_id, {{"file", name}});
  return trimmed(header.substr(colon + 1));
}

// '<f4' is a little-endian float of 4 bytes. A truth value is a byte.
void read_type(const std::string& name, std::string_view text, NpyLayout& layout) {
  const std::string_view type = text.starts_with('[') ? text.substr(0, text.find(']') + 1)
                                : text.empty()        ? text
                                                      : text.substr(1, text.find(text[0], 1) - 1);
  const auto element = type.size() == 3 && type[1] != 'U'  // which is text
                           ? element_named(fmt::format("{}{}", type[1] == 'b' ? 'u' : type[1], 8 * (type[2] - '0')))
                           : std::nullopt;
  if (!element) refuse("npy.type"_id, {{"file", name}, {"type", decode_text(type.substr(0, 60))}});
  layout.element = *element;
  layout.is_big_endian = type[0] == '>';
}

void read_shape(const std::string& name, std::string_view text, NpyLayout& layout) {
  const size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) refuse("npy.header"_id, {{"file", name}});
  for (const std::string_view item : split(text.substr(1, end - 1), ',')) {
    const std::string_view digits = trimmed(item);
    uint64_t length = 0;
    if (digits.empty()) continue;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), length).ec != std::errc() ||
        layout.shape.size() == kMostAxes)
      refuse("npy.header"_id, {{"file", name}});
    if (length != 1) layout.shape.push_back(length);
    layout.count = length != 0 && layout.count > UINT64_MAX / length ? UINT64_MAX : layout.count * length;
  }
}

// Where the file keeps the element that comes `index`th when they are counted row by row.
uint64_t position_of(const NpyLayout& layout, uint64_t index) {
  if (!layout.is_by_columns) return index;
  uint64_t position = 0;
  for (size_t axis = layout.shape.size(); axis-- > 0; index /= layout.shape[axis])
    position = position * layout.shape[axis] + index % layout.shape[axis];
  return position;
}

bool convert_element(Element stored, const std::byte* from, Element wanted, std::byte* to) {
  if (stored == wanted) return std::copy_n(from, bytes_of(stored), to) != to;
  if (stored == Element::i64) return store_exactly(wanted, read_as<int64_t>(from), to);
  if (stored == Element::u64) return store_exactly(wanted, read_as<uint64_t>(from), to);
  return store_exactly(wanted, load_element(stored, from), to);
}

}  // namespace

std::vector<std::byte> read_npy(const std::string& name, std::string_view bytes, const DataRequest& request) {
  if (!bytes.starts_with("\x93NUMPY")) refuse("data.not_npy"_id, {{"file", name}});
  const size_t start = bytes.size() > 6 && bytes[6] > 1 ? 12 : 10;  // later versions give the header's size more room
  const size_t header_bytes = bytes.size() < start ? 0 : read_bits(&bytes[8], start - 8);
  if (bytes.size() < start + header_bytes) refuse("npy.header"_id, {{"file", name}});
  const std::string_view header = bytes.substr(start, header_bytes);
  NpyLayout layout{.is_by_columns = after_key(name, header, "fortran_order").starts_with("True")};
  read_type(name, after_key(name, header, "descr"), layout);
  read_shape(name, after_key(name, header, "shape"), layout);

  const auto data = std::as_bytes(std::span(bytes.substr(start + header_bytes)));
  const size_t size = bytes_of(layout.element);
  const size_t wanted_size = bytes_of(request.element);
  if (data.size() / size < layout.count)
    refuse("npy.cut"_id, {{"file", name}, {"count", layout.count}, {"left", data.size() / size}});
  if (layout.element == request.element && !layout.is_big_endian && !layout.is_by_columns)
    return {data.begin(), data.begin() + ptrdiff_t(layout.count * size)};

  std::vector<std::byte> elements(layout.count * wanted_size);
  std::array<std::byte, sizeof(double)> value{};
  for (uint64_t i = 0; i < layout.count; ++i) {
    const auto stored = data.subspan(position_of(layout, i) * size, size);
    layout.is_big_endian ? void(std::ranges::reverse_copy(stored, value.begin()))
                         : void(std::ranges::copy(stored, value.begin()));
    if (convert_element(layout.element, value.data(), request.element, &elements[i * wanted_size])) continue;
    refuse("npy.does_not_fit"_id, {{"file", name},
                                   {"index", i},
                                   {"value", format_element(layout.element, value.data())},
                                   {"type", name_of(request.element)}});
  }
  return elements;
}

std::vector<std::byte> read_npz(const std::string& name, std::string_view bytes, const DataRequest& request) {
  const Zip archive(name, bytes);
  std::vector<std::string> arrays;
  for (const std::string& member : archive.names()) arrays.push_back(member.substr(0, member.rfind(".npy")));
  if (arrays.empty()) refuse("data.empty"_id, {{"file", name}});
  const std::string& wanted = !request.array.empty() ? request.array : arrays.size() == 1 ? arrays[0] : request.buffer;
  const auto found = std::ranges::find(arrays, wanted);
  if (found == arrays.end()) {
    refuse(sentences({{"npy.no_array"_id, {{"file", name}, {"name", wanted}, {"names", listed(arrays)}}},
                      did_you_mean(wanted, arrays)}));
  }
  return read_npy(name + "/" + wanted, archive.read(found - arrays.begin(), request.most_bytes), request);
}

}  // namespace warploom::app
