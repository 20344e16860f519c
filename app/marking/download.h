// Lists all that lies in a folder or a zip archive, and in the archives within. Nothing is unpacked to disk.
#pragma once

#include <vector>

#include "sim/core/message.h"
#include "sim/os/files.h"

namespace warploom::app {

enum class FileKind : uint8_t { source, header, notebook, archive, folder, other };
FileKind kind_of_file(const os::Path& name);

struct HandedFile {
  os::Path path;  // from the top, in UTF-8. An archive counts as a folder
  FileKind kind = FileKind::other;
  os::Path archive;            // the outermost of a student's own that it is in, or that it is
  std::string text;            // of a source, a header or a notebook
  Message problem;             // why that could not be had
  bool is_unreadable = false;  // through no fault of the student's
};

// Both sort by path, and throw InputError only if the whole cannot be read. `most_bytes` is for all that is unpacked.
std::vector<HandedFile> list_folder(const os::Path& folder, uint64_t most_bytes);
std::vector<HandedFile> list_archive(const std::string& name, std::string_view bytes, uint64_t most_bytes);

}  // namespace warploom::app
