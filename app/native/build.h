// Compiles a whole program with nvcc, and links it against our client in place of NVIDIA's runtime.
#pragma once

#include <map>

#include "app/installed/installed.h"
#include "app/native/nvcc_flags.h"
#include "gpu/compile/compiler.h"

namespace warploom::runtime {

struct BuildRequest {
  std::vector<os::Path> sources;
  std::vector<os::Path> include_folders;
  std::vector<std::string> defines;
  std::vector<std::string> flags;  // for nvcc
  std::vector<std::string> libraries;
  gpu::Compiler::Options limits = app::installed_compiler_options();
};

struct Built {
  std::string name;  // for the executable
  std::string executable;
  std::string compiler;  // "nvcc 13.4"
  Target target;
  std::string log;
  os::Path folder;                            // that the compilers ran in
  std::map<os::Path, gpu::SourceFile> files;  // the user's own, by their real paths, with the names to show
  std::vector<std::string> defines;
  os::Path addr2line;

  // Null unless the path, as a compiler wrote it, is of one of the user's files.
  const gpu::SourceFile* file_at(const os::Path& path) const;
};

// Each source is compiled again only if it or one of its own headers has changed. Throws InputError.
Built build(const BuildRequest& request, int architecture, const gpu::Toolkit& toolkit, Progress* progress);

}  // namespace warploom::runtime
