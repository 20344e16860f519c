// Where NVIDIA's compilers are. Any of them may be missing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/os/files.h"

namespace warploom::gpu {

// CUDA 13 compiles for no GPU below sm_75, and its code needs a driver for CUDA 13. CUDA 12 serves the older ones.
enum class Generation : uint8_t { cuda_12 = 12, cuda_13 = 13 };

struct Toolkit {
  os::Path nvrtc;
  os::Path headers;
  std::vector<std::string> include_folders{"", "cccl"};  // inside `headers`
  os::Path ptxas;
  os::Path tileiras;
  os::Path nvdisasm;
  os::Path nvrtc_host;  // our own warploom-nvrtc, in which NVRTC runs

  os::Path tool(std::string_view name) const;  // one of the three programs; empty for any other name

  // `root` is a toolkit's own folder, or one that pip installed NVIDIA's packages in.
  static Toolkit at(const os::Path& root, const os::Path& nvrtc_host);
};

}  // namespace warploom::gpu
