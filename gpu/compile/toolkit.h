// Where NVIDIA's compilers are. Any of them may be missing.
#pragma once

#include <string>
#include <vector>

#include "sim/os/files.h"

namespace warploom::gpu {

struct Toolkit {
  os::Path nvrtc;
  os::Path headers;
  os::Path ptxas;
  os::Path tileiras;
  os::Path nvdisasm;

  // Takes the first of these that has NVRTC: $WARPLOOM_CUDA alone if it is set; otherwise the one
  // that fetch_command() installs, the one that Warploom was built with, and then the system's.
  static Toolkit find();
  static Toolkit at(const os::Path& root);
  static std::string fetch_command();
};

}  // namespace warploom::gpu
