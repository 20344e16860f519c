// Makes zip archives, with any names at all.
#pragma once

#include <zip.h>

#include <map>

#include "tests/support/folder.h"

namespace warploom::test {

using FileTexts = std::map<std::string, std::string>;

inline std::string zipped(const FileTexts& files) {
  const Folder folder;
  zip_t* archive = zip_open(folder.path("made.zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : files) {
    zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
    const zip_int64_t member = zip_file_add(archive, name.c_str(), source, ZIP_FL_ENC_GUESS);
    zip_set_file_compression(archive, member, ZIP_CM_DEFLATE, 1);
  }
  zip_close(archive);
  return folder.read("made.zip");
}

}  // namespace warploom::test
