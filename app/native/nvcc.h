// NVIDIA's nvcc, set up to make programs for the simulator: with PTX as plain text, line numbers, and our client in
// place of NVIDIA's libraries.
#pragma once

#include "app/native/nvcc_flags.h"
#include "gpu/compile/compiler.h"
#include "sim/os/process.h"

namespace warploom::runtime {

using Words = std::vector<std::string>;

// Holds the client, and the headers that come with it.
os::Path client_folder();

class Nvcc {
 public:
  struct Outcome {
    os::Process::Ending ending;
    std::string older_errors;  // of a first try, if the source builds only with what CUDA 13 removed
  };

  // Throws ToolMissing.
  Nvcc(const gpu::Toolkit& toolkit, const gpu::Compiler::Options& limits, Progress* progress);

  // Tries again if the errors show that a source needs Tile C++, C++17 or older CUDA, or that a link needs functions
  // which the simulator lacks. `scratch` takes its temporary files. Throws InputError if it takes too long.
  Outcome run(Words words, const os::Path& folder, const os::Path& scratch) const;

  // To go before the user's flags.
  static Words own_flags(const Target& target, bool has_debug_code);

  os::Path path;
  os::Path host_compiler;
  os::Path addr2line;
  std::string version;  // "nvcc 13.4"

 private:
  os::Process::Ending run_once(Words words, const os::Path& folder, const os::Path& scratch) const;
  bool accepts(const os::Path& compiler) const;
  os::Path choose_host_compiler() const;
  std::string checked_version() const;

  os::Path headers_;
  gpu::Compiler::Options limits_;
  gpu::Cache cache_;
  Progress* progress_;
};

}  // namespace warploom::runtime
