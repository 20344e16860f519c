// Compiles a whole program with nvcc, and links it against our client in place of NVIDIA's runtime.
#pragma once

#include <map>

#include "app/installed/installed.h"
#include "app/native/nvcc_flags.h"
#include "gpu/compile/compiler.h"

namespace warploom::runtime {

struct BuildRequest {
  std::vector<os::Path> sources;  // and objects; or else one program that `warploom nvcc` has built
  std::vector<os::Path> include_folders;
  std::vector<std::string> defines;
  std::vector<std::string> flags;  // for nvcc
  std::vector<std::string> libraries;
  gpu::Compiler::Options limits = app::installed_compiler_options();
  bool is_for_a_real_gpu = false;
};

struct Built {
  std::string name;  // for the executable
  std::string executable;
  os::Path path;                       // instead, for one that was built already
  std::vector<std::string> arguments;  // for Python, before a script's own
  std::string compiler;                // "nvcc 13.4"
  Target target;
  std::string log;
  std::string older_errors;              // see Nvcc::Outcome
  os::Path folder;                       // that the compilers ran in
  std::vector<os::Path> others_folders;  // whose headers are not the user's
  // The user's own, by their real paths, with the names to show. Those of a program that was built already are learnt
  // as its line tables name them.
  mutable std::map<os::Path, gpu::SourceFile> files;
  std::vector<std::string> defines;
  os::Path addr2line;

  // Null unless the path, as a compiler wrote it, is of one of the user's files.
  const gpu::SourceFile* file_at(const os::Path& named) const;
  void add_file(const os::Path& file, const std::string& bytes) const;
  bool is_a_script() const { return !arguments.empty(); }
  bool is_anothers(const os::Path& file) const;
  // The file to run, which is put into `scratch` unless it was built already.
  os::Path written_to(const os::Path& scratch) const;
};

bool is_executable(const os::Path& path);

// Each source is compiled again only if it or one of its own headers has changed. Throws InputError.
Built build(const BuildRequest& request, int architecture, const gpu::Toolkit& toolkit, Progress* progress);

}  // namespace warploom::runtime
