#include "gpu/compile/toolkit.h"

namespace warploom::gpu {
namespace {

using os::Path;

Path if_there(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored) ? absolute(path) : Path();
}

Toolkit in_one_folder(const Path& root, const Path& nvrtc_host) {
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

// pip gives each part of CUDA 12 a folder of its own.
Toolkit in_a_folder_each(const Path& nvidia, const Path& nvrtc_host) {
  const bool has_headers = !if_there(nvidia / "cuda_runtime/include/cuda_fp16.h").empty();
  return {.nvrtc = if_there(nvidia / "cuda_nvrtc/lib/libnvrtc.so.12"),
          .headers = has_headers ? absolute(nvidia) : Path(),
          .include_folders = {"cuda_runtime/include", "cuda_nvcc/include", "cuda_cccl/include"},
          .ptxas = if_there(nvidia / "cuda_nvcc/bin/ptxas"),
          .nvrtc_host = nvrtc_host};
}

}  // namespace

Toolkit Toolkit::at(const Path& root, const Path& nvrtc_host) {
  for (const Path& nvidia : {root / "nvidia", root}) {
    for (const Toolkit& toolkit : {in_one_folder(nvidia / "cu13", nvrtc_host), in_a_folder_each(nvidia, nvrtc_host)}) {
      if (!toolkit.nvrtc.empty()) return toolkit;
    }
  }
  return in_one_folder(root, nvrtc_host);
}

}  // namespace warploom::gpu
