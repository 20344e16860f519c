#include "app/scenario/data/data_file.h"

#include <algorithm>
#include <array>

#include "app/scenario/data/csv.h"
#include "app/scenario/data/npy.h"
#include "app/scenario/data/picture.h"
#include "app/text/encoding.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kBytesThatShowTheKind = 4096;

bool ends_in(const std::string& name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [lower = lower_case(name)](auto ending) { return lower.ends_with(ending); });
}

// Raw numbers soon have a control character among their bytes. Numbers as text have digits, and no such thing.
bool is_text(std::string_view bytes) {
  bytes = bytes.substr(0, kBytesThatShowTheKind);
  const std::string start = bytes.starts_with("\xff\xfe") ? decode_text(bytes) : std::string(bytes);
  const auto is_control = [](char c) { return uint8_t(c) < ' ' && c != '\n' && c != '\r' && c != '\t'; };
  const auto is_ascii = [](char c) { return uint8_t(c) < 0x80; };
  return std::ranges::none_of(start, is_control) && start.find_first_of("0123456789") != std::string::npos &&
         2 * std::ranges::count_if(start, is_ascii) > std::ssize(start);
}

// Empty unless the file starts as one of another program's does.
std::string_view foreign_kind_of(std::string_view bytes) {
  static constexpr auto kSignatures = std::to_array<std::array<std::string_view, 2>>({{"\x93NUMPY", ".npy"},
                                                                                      {"PK\x03\x04", "zip, .xlsx, .pt"},
                                                                                      {"\xd0\xcf\x11\xe0", ".xls"},
                                                                                      {"MATLAB ", ".mat"},
                                                                                      {"\x89HDF\r\n", "HDF5"},
                                                                                      {"\x1f\x8b\x08", "gzip"},
                                                                                      {"PAR1", "Parquet"}});
  const auto* found = std::ranges::find_if(kSignatures, [&](const auto& it) { return bytes.starts_with(it[0]); });
  return found == kSignatures.end() ? "" : (*found)[1];
}

Data read_raw(const std::string& name, std::string_view bytes, Element element, const Message& warning = {}) {
  if (bytes.size() % bytes_of(element) != 0) {
    refuse(sentences(
        {{"data.odd_size"_id, {{"file", name}, {"bytes", bytes.size()}, {"type", name_of(element)}}}, warning}));
  }
  const auto raw = std::as_bytes(std::span(bytes));
  return {{raw.begin(), raw.end()}, warning};
}

// For a name such as "x.dat", which says nothing.
Data read_by_contents(const std::string& name, std::string_view bytes, const DataRequest& request) {
  if (bytes.starts_with("\x89PNG"))
    return read_raw(name, bytes, request.element, {"data.picture_as_bytes"_id, {{"file", name}}});
  if (const std::string_view kind = foreign_kind_of(bytes); !kind.empty()) {
    const Message problem("data.foreign_kind"_id, {{"file", name}, {"kind", kind}});
    if (request.format > 1) refuse(problem);
    return read_raw(name, bytes, request.element, problem);
  }
  if (!is_text(bytes)) {
    const bool is_other_picture =
        ends_in(name, {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".pgm", ".ppm"});
    return read_raw(name, bytes, request.element,
                    is_other_picture ? Message("data.other_picture"_id, {{"file", name}}) : Message());
  }
  if (request.format == 1) return read_raw(name, bytes, request.element, {"data.text_as_bytes"_id, {{"file", name}}});
  try {
    return read_csv(name, decode_text(bytes), request);
  } catch (const InputError& error) {
    refuse({"data.read_as_text"_id, {{"problem", error.message}}});
  }
}

}  // namespace

std::vector<std::byte> characters_as(Element element, std::string_view text) {
  std::vector<std::byte> bytes(text.size() * bytes_of(element));
  for (size_t i = 0; i < text.size(); ++i)
    store_elements(element, std::array{int64_t(uint8_t(text[i]))}, &bytes[i * bytes_of(element)]);
  return bytes;
}

Data read_data(const std::string& name, std::string_view bytes, const DataRequest& request) {
  if (request.has_characters) return {characters_as(request.element, decode_text(bytes))};
  if (is_picture(name, bytes, request.format)) return read_picture(name, bytes, request);
  if (ends_in(name, {".npy"})) return {read_npy(name, bytes, request)};
  if (ends_in(name, {".npz"})) return {read_npz(name, bytes, request)};
  if (ends_in(name, {".csv", ".tsv", ".txt"})) return read_csv(name, decode_text(bytes), request);
  if (ends_in(name, {".bin", ".raw"})) return read_raw(name, bytes, request.element);
  return read_by_contents(name, bytes, request);
}

}  // namespace warploom::app
