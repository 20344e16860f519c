#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "sim/os/parcel.h"

namespace warploom::os {

// The streams start in text mode, which would change every line feed.
ParentLink::ParentLink() : output_(::_fdopen(::_dup(::_fileno(stdout)), "wb")) {
  ::_setmode(::_fileno(output_), _O_BINARY);
  ::_setmode(::_fileno(stdin), _O_BINARY);
  if (std::FILE* scratch = std::tmpfile()) ::_dup2(::_fileno(scratch), ::_fileno(stdout));
}

Parcel ParentLink::receive() {
  return Parcel::read([](size_t count) {
    std::string bytes(count, '\0');
    if (std::fread(bytes.data(), 1, count, stdin) != count) std::_Exit(0);
    return bytes;
  });
}

void ParentLink::send(const Parcel& parcel) const {
  parcel.write([&](std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), output_); });
  if (std::fflush(output_) != 0 || std::ferror(output_) != 0) std::_Exit(0);
}

// The driver has a C library of its own, which ends lines as Windows does.
std::string ParentLink::printed() {
  const int file = ::_fileno(stdout);
  std::fflush(stdout);
  std::string text(std::max<int64_t>(::_telli64(file), 0), '\0');
  ::_setmode(file, _O_TEXT);
  ::_lseeki64(file, 0, SEEK_SET);
  text.resize(std::max(::_read(file, text.data(), unsigned(text.size())), 0));
  if (::_chsize_s(file, 0) == 0) ::_lseeki64(file, 0, SEEK_SET);
  return text;
}

}  // namespace warploom::os
