#include <unistd.h>

#include <cstdio>

#include "sim/os/parcel.h"

namespace warploom::os {

ParentLink::ParentLink() : output_(::fdopen(::dup(STDOUT_FILENO), "wb")) {
  if (std::FILE* scratch = std::tmpfile()) ::dup2(::fileno(scratch), STDOUT_FILENO);
}

Parcel ParentLink::receive() {
  return Parcel::read([](size_t count) {
    std::string bytes(count, '\0');
    if (std::fread(bytes.data(), 1, count, stdin) != count) ::_exit(0);
    return bytes;
  });
}

void ParentLink::send(const Parcel& parcel) const {
  parcel.write([&](std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), output_); });
  if (std::fflush(output_) != 0 || std::ferror(output_) != 0) ::_exit(0);
}

std::string ParentLink::printed() {
  std::fflush(stdout);
  std::string text(std::max<off_t>(::lseek(STDOUT_FILENO, 0, SEEK_CUR), 0), '\0');
  text.resize(std::max<ssize_t>(::pread(STDOUT_FILENO, text.data(), text.size(), 0), 0));
  if (::ftruncate(STDOUT_FILENO, 0) == 0) ::lseek(STDOUT_FILENO, 0, SEEK_SET);
  return text;
}

}  // namespace warploom::os
