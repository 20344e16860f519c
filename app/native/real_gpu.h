// Builds a whole program against NVIDIA's own runtime, and watches it run on this computer's GPU.
#pragma once

#include "app/native/serve.h"
#include "app/native/sighting.h"

namespace warploom::runtime {

inline constexpr const char* kWatcher = "libwarploom-watch.a";  // in client_folder()

struct Seen : Sighting {
  std::string name;  // a call's as CUPTI spells it, or a kernel's symbol
};

struct Watched {
  std::vector<Seen> seen;
  bool is_complete = false;  // a program that crashes takes the last notes with it
  os::Guest::Ending ending;
};

// What nvcc needs to build for a real GPU, and to link the watcher in. Throws ToolMissing.
std::vector<std::string> flags_for_a_real_gpu(const Target& target, const gpu::Toolkit& toolkit);

// The program gets no input, and its output is kept. Throws GpuError if it cannot be watched, and Cancelled.
Watched watch(const Built& built, const Invocation& invocation, const Progress* progress);

}  // namespace warploom::runtime
