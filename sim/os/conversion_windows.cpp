#include <windows.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>

#include "sim/core/text.h"
#include "sim/os/conversion.h"

namespace warploom::os {
namespace {

// Windows numbers its encodings, and converts each only to and from UTF-16.
UINT code_page_of(const std::string& encoding) {
  constexpr UINT kGbk = 936;  // the usual part of GB18030, which is all that Wine has
  constexpr UINT kBeforeIso8859 = 28590;
  static const std::map<std::string, UINT> pages{
      {"utf-8", CP_UTF8}, {"gb18030", 54936}, {"big5", 950},           {"cp932", 932},  {"euc-jp", 20932},
      {"euc-kr", 949},    {"uhc", 949},       {"mac-cyrillic", 10007}, {"ibm852", 852}, {"ibm855", 855},
      {"ibm866", 866},    {"koi8-r", 20866},  {"tis-620", 874}};
  const std::string name = lower_case(encoding);
  UINT number = 0;
  std::from_chars(name.data() + name.rfind('-') + 1, name.data() + name.size(), number);
  const UINT page = pages.contains(name)            ? pages.at(name)
                    : name.starts_with("windows-")  ? number
                    : name.starts_with("iso-8859-") ? kBeforeIso8859 + number
                                                    : CP_UTF8;
  return ::IsValidCodePage(page) != FALSE ? page : name == "gb18030" ? kGbk : CP_UTF8;
}

void swap_if_big_endian(std::wstring& units, const std::string& encoding) {
  if (encoding != "UTF-16BE") return;
  for (wchar_t& unit : units) unit = wchar_t(unit << 8 | unit >> 8);
}

std::wstring decoded(std::string_view bytes, const std::string& encoding) {
  std::wstring units(bytes.size(), L'\0');
  if (encoding.starts_with("UTF-16")) {
    std::memcpy(units.data(), bytes.data(), bytes.size());
    units.resize(bytes.size() / sizeof(wchar_t));
    swap_if_big_endian(units, encoding);
  } else {
    units.resize(::MultiByteToWideChar(code_page_of(encoding), 0, bytes.data(), int(bytes.size()), units.data(),
                                       int(units.size())));
  }
  return units;
}

std::string encoded(std::wstring units, const std::string& encoding) {
  if (encoding.starts_with("UTF-16")) {
    swap_if_big_endian(units, encoding);
    return {reinterpret_cast<const char*>(units.data()), units.size() * sizeof(wchar_t)};
  }
  constexpr size_t kMostBytesPerUnit = 4;
  std::string bytes(kMostBytesPerUnit * units.size(), '\0');
  bytes.resize(::WideCharToMultiByte(code_page_of(encoding), 0, units.data(), int(units.size()), bytes.data(),
                                     int(bytes.size()), nullptr, nullptr));
  return bytes;
}

}  // namespace

// Windows puts a look-alike in the place of what it cannot convert, which shows on the way back.
Converted convert(std::string_view bytes, const std::string& from, const std::string& to) {
  Converted result{encoded(decoded(bytes, from), to)};
  result.is_whole = encoded(decoded(result.bytes, to), from) == bytes;
  return result;
}

}  // namespace warploom::os
