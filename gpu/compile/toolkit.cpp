#include "gpu/compile/toolkit.h"

namespace warploom::gpu {
namespace {

using os::Path;

Path if_there(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored) ? absolute(path) : Path();
}

}  // namespace

Toolkit Toolkit::at(const Path& root, const Path& nvrtc_host) {
  Toolkit toolkit{.ptxas = if_there(root / "bin/ptxas"),
                  .tileiras = if_there(root / "bin/tileiras"),
                  .nvdisasm = if_there(root / "bin/nvdisasm"),
                  .nvrtc_host = nvrtc_host};
  for (const char* library : {"libnvrtc.so.13", "libnvrtc.so.12"}) {
    for (const char* folder : {"lib", "lib64", "lib/x86_64-linux-gnu"}) {
      if (toolkit.nvrtc.empty()) toolkit.nvrtc = if_there(root / folder / library);
    }
  }
  for (const char* folder : {"include", "targets/x86_64-linux/include"}) {
    if (toolkit.headers.empty()) toolkit.headers = if_there(root / folder / "cuda_fp16.h").parent_path();
  }
  return toolkit;
}

}  // namespace warploom::gpu
