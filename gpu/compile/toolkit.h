// Where NVIDIA's compilers are. Any of them may be missing.
#pragma once

#include "sim/os/files.h"

namespace warploom::gpu {

struct Toolkit {
  os::Path nvrtc;
  os::Path headers;
  os::Path ptxas;
  os::Path tileiras;
  os::Path nvdisasm;
  os::Path nvrtc_host;  // our own warploom-nvrtc, in which NVRTC runs

  static Toolkit at(const os::Path& root, const os::Path& nvrtc_host);
};

}  // namespace warploom::gpu
