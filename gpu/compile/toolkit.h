// Where NVIDIA's compilers are. Any of them may be missing.
#pragma once

#include <string>
#include <vector>

#include "gpu/host/files.h"

namespace warploom::gpu {

struct Toolkit {
  host::Path nvrtc;
  host::Path headers;
  host::Path ptxas;
  host::Path tileiras;
  host::Path nvdisasm;

  // Takes the first of these that has NVRTC: $WARPLOOM_CUDA alone if it is set; otherwise the one
  // that fetch_command() installs, the one that Warploom was built with, and then the system's.
  static Toolkit find();
  static Toolkit at(const host::Path& root);
  static std::string fetch_command();
};

}  // namespace warploom::gpu
