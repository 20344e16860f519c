// Compiles a whole program with nvcc, and links it against our client in place of NVIDIA's runtime.
#pragma once

#include <map>

#include "app/cuda/options.h"

namespace warploom::runtime {

struct Built {
  std::string name;  // for the executable
  std::string executable;
  std::string compiler;  // "nvcc 13.4"
  std::string log;
  os::Path folder;                            // that the compilers ran in
  std::map<os::Path, gpu::SourceFile> files;  // the user's own, by their real paths, with the names to show
  os::Path addr2line;
  os::Path cudart;  // NVIDIA's, which has the words for each error

  // Null unless the path, as a compiler wrote it, is of one of the user's files.
  const gpu::SourceFile* file_at(const os::Path& path) const;
};

// Each source is compiled again only if it or one of its own headers has changed. Throws InputError.
Built build(const BuildRequest& request, int architecture, const gpu::Toolkit& toolkit, Progress* progress);

}  // namespace warploom::runtime
