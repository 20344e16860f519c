// Runs a program that has been built, and answers its calls until it ends.
#pragma once

#include "app/cuda/options.h"
#include "app/native/build.h"
#include "sim/os/guest.h"
#include "sim/trace/record.h"

namespace warploom::runtime {

// How to start a program. The defaults suit the window.
struct Invocation {
  std::vector<std::string> arguments;
  os::Path folder;  // to run in; empty for ours
  os::Streams streams = os::Streams::captured;
  bool counts_host_time = false;  // otherwise the host's own code takes no simulated time, until it reads a clock
  os::Guest::Limits limits;
};

// If the program is stopped, by the user or by something that the simulator cannot do, the record says so.
Record serve(const Built& built, const Invocation& invocation, const Options& options, const Profile& gpu,
             const gpu::Compiler& compiler);

}  // namespace warploom::runtime
