#include "gpu/compile/toolkit.h"

#include <fmt/format.h>

#include "sim/os/system.h"

namespace warploom::gpu {
namespace {

using os::Path;

Path if_there(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored) ? absolute(path) : Path();
}

Path nvrtc_in(const Path& root) {
  for (const int version : {13, 12}) {
    const std::string library =
        os::kIsWindows ? fmt::format("nvrtc64_{}0_0.dll", version) : fmt::format("libnvrtc.so.{}", version);
    for (const char* folder : {"lib", "lib64", "lib/x86_64-linux-gnu", "bin/x86_64", "bin/x64", "bin"}) {
      if (Path found = if_there(root / folder / library); !found.empty()) return found;
    }
  }
  return {};
}

Toolkit in_one_folder(const Path& root, const Path& nvrtc_host) {
  Toolkit toolkit{.nvrtc = nvrtc_in(root),
                  .ptxas = if_there(os::program_in(root / "bin", "ptxas")),
                  .tileiras = if_there(os::program_in(root / "bin", "tileiras")),
                  .nvdisasm = if_there(os::program_in(root / "bin", "nvdisasm")),
                  .nvrtc_host = nvrtc_host};
  for (const char* folder : {"include", "targets/x86_64-linux/include"}) {
    if (toolkit.headers.empty()) toolkit.headers = if_there(root / folder / "cuda_fp16.h").parent_path();
  }
  return toolkit;
}

// pip gives each part of CUDA 12 a folder of its own.
Toolkit in_a_folder_each(const Path& nvidia, const Path& nvrtc_host) {
  const bool has_headers = !if_there(nvidia / "cuda_runtime/include/cuda_fp16.h").empty();
  return {.nvrtc = nvrtc_in(nvidia / "cuda_nvrtc"),
          .headers = has_headers ? absolute(nvidia) : Path(),
          .include_folders = {"cuda_runtime/include", "cuda_nvcc/include", "cuda_cccl/include"},
          .ptxas = if_there(os::program_in(nvidia / "cuda_nvcc/bin", "ptxas")),
          .nvrtc_host = nvrtc_host};
}

}  // namespace

Path Toolkit::tool(std::string_view name) const {
  return name == "ptxas" ? ptxas : name == "tileiras" ? tileiras : name == "nvdisasm" ? nvdisasm : Path();
}

Toolkit Toolkit::at(const Path& root, const Path& nvrtc_host) {
  for (const Path& nvidia : {root / "nvidia", root}) {
    for (const Toolkit& toolkit : {in_one_folder(nvidia / "cu13", nvrtc_host), in_a_folder_each(nvidia, nvrtc_host)}) {
      if (!toolkit.nvrtc.empty()) return toolkit;
    }
  }
  return in_one_folder(root, nvrtc_host);
}

}  // namespace warploom::gpu
