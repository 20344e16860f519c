#include "app/text/encoding.h"

#include <uchardet/uchardet.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "sim/os/conversion.h"

namespace warploom::app {
namespace {

constexpr std::string_view kMark = "\ufeff";
constexpr size_t kSampleBytes = 2048;
constexpr int kShowings = 16;

// uchardet 0.0.8 takes the UTF-8 of an emoji, or of any character from U+10000 to U+1FFFF, for a mistake.
bool has_emoji(std::string_view word) {
  return std::ranges::adjacent_find(word, [](char a, char b) { return a == '\xf0' && uint8_t(b) >> 4 == 9; }) !=
         word.end();
}

// uchardet is made for pages of prose, and code has only a few words that are not ASCII. So it is shown just those,
// several times over.
std::string sample_of(std::string_view bytes) {
  std::string words;
  for (size_t at = 0; at < bytes.size() && words.size() < kSampleBytes;) {
    const size_t end = std::min(bytes.find_first_of(" \n", at), bytes.size());
    const std::string_view word = bytes.substr(at, end - at);
    if (std::ranges::any_of(word, [](char c) { return uint8_t(c) >= 0x80; }) && !has_emoji(word))
      words.append(word) += ' ';
    at = end + 1;
  }
  std::string sample;
  for (int i = 0; i < kShowings && sample.size() < kShowings * kSampleBytes; ++i) sample += words;
  return sample;
}

std::string encoding_of(std::string_view bytes) {
  // uchardet does not give UTF-16's byte order. The mark does, or the zero half of a first ASCII character.
  if (bytes.starts_with("\xff\xfe") || bytes.substr(0, 2).find('\0') == 1) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) return "UTF-16BE";
  const std::string sample = sample_of(bytes);
  if (sample.empty()) return "UTF-8";
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  if (name.empty()) return "ISO-8859-1";        // in which any bytes can be saved again
  return name == "SHIFT_JIS" ? "CP932" : name;  // for iconv, only Windows' form of it has \ and ~
}

std::string_view line_end_of(std::string_view text) {
  if (text.find('\n') == std::string_view::npos) return text.find('\r') == std::string_view::npos ? "\n" : "\r";
  return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::string text = os::convert(bytes, encoding_of(bytes), "UTF-8").bytes;
  if (text.starts_with(kMark)) text.erase(0, kMark.size());
  if (line_end_of(text) == "\r") std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

std::optional<std::string> encode_like(std::string_view text, std::string_view original) {
  const std::string encoding = encoding_of(original);
  const std::string before = os::convert(original, encoding, "UTF-8").bytes;
  const std::string_view line_end = line_end_of(before);
  std::string whole(before.starts_with(kMark) ? kMark : "");
  for (const char& letter : text) whole += letter == '\n' ? line_end : std::string_view(&letter, 1);
  os::Converted encoded = os::convert(whole, "UTF-8", encoding);
  return encoded.is_whole ? std::optional(std::move(encoded.bytes)) : std::nullopt;
}

}  // namespace warploom::app
