#include "sim/os/conversion.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>

namespace warploom::os {

Converted convert(std::string_view bytes, const std::string& from, const std::string& to) {
  constexpr std::string_view kUnknownCharacter = "\ufffd";
  Converted result;
  iconv_t converter = ::iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return convert(bytes, "ASCII", "UTF-8");
  char* next = const_cast<char*>(bytes.data());
  std::array<char, 4096> chunk;
  for (size_t unread = bytes.size(); unread > 0;) {
    char* end = chunk.data();
    size_t room = chunk.size();
    const bool is_stuck = ::iconv(converter, &next, &unread, &end, &room) == size_t(-1) && errno != E2BIG;
    result.bytes.append(chunk.data(), end);
    if (!is_stuck) continue;
    result.bytes += kUnknownCharacter;
    result.is_whole = false;
    ++next;
    --unread;
  }
  ::iconv_close(converter);
  return result;
}

}  // namespace warploom::os
