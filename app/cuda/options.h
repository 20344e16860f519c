// How to build a whole program, and how to run it. The defaults suit the window.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/installed/installed.h"
#include "gpu/compile/compiler.h"
#include "sim/launch/launch.h"

namespace warploom::runtime {

struct BuildRequest {
  std::vector<os::Path> sources;
  std::vector<os::Path> include_folders;
  std::vector<std::string> defines;
  std::vector<std::string> flags;  // for nvcc
  std::vector<std::string> libraries;
  gpu::Compiler::Options limits = app::installed_compiler_options();
};

enum class Streams : uint8_t {
  captured,  // it has no input, and its output goes to the record alone
  shared,    // it uses our own
  copied,    // it uses our own, and its output goes to the record too
};

struct Options {
  std::vector<std::string> arguments;
  os::Path folder;  // to run in; empty for ours
  Streams streams = Streams::captured;
  launch::Options simulation;
  uint64_t most_memory_bytes = uint64_t{8} << 30;
  bool counts_host_time = false;  // otherwise the host's own code takes no simulated time

  bool keeps_launches = true;    // the first few of each kernel, and those that show a new error
  std::set<uint64_t> must_keep;  // by number
  std::function<void(uint64_t launch, const std::string& kernel)> on_launch;
};

}  // namespace warploom::runtime
