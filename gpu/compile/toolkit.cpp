#include "gpu/compile/toolkit.h"

#include <fmt/format.h>

#include "sim/core/text.h"
#include "sim/os/shell.h"

namespace warploom::gpu {
namespace {

using os::Path;

Path if_there(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored) ? absolute(path) : Path();
}

Path fetched_folder() {
  const auto data = os::environment("XDG_DATA_HOME");
  return (data ? Path(*data) : Path(os::environment("HOME").value_or("")) / ".local" / "share") / "warploom" / "cuda";
}

std::vector<Path> likely_roots() {
  std::vector<Path> roots{fetched_folder() / "nvidia/cu13", WARPLOOM_BUILD_TOOLKIT};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const auto root = os::environment(variable)) roots.emplace_back(*root);
  }
  const std::string search_path = os::environment("PATH").value_or("");
  for (const Path folder : split(search_path, ':')) {
    std::error_code missing;
    const Path nvcc = canonical(folder / "nvcc", missing);
    if (!missing && folder.is_absolute()) roots.push_back(nvcc.parent_path().parent_path());
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  return roots;
}

}  // namespace

Toolkit Toolkit::at(const Path& root) {
  Toolkit toolkit{.ptxas = if_there(root / "bin/ptxas"),
                  .tileiras = if_there(root / "bin/tileiras"),
                  .nvdisasm = if_there(root / "bin/nvdisasm")};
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

Toolkit Toolkit::find() {
  if (const auto chosen = os::environment("WARPLOOM_CUDA")) return at(*chosen);
  for (const Path& root : likely_roots()) {
    if (Toolkit toolkit = at(root); !toolkit.nvrtc.empty()) return toolkit;
  }
  return {};
}

std::string Toolkit::fetch_command() {
  std::string command =
      "python3 -m pip install --no-deps --upgrade --target " + os::quoted_for_shell(fetched_folder().string());
  for (const char* part :
       {"cuda-nvrtc", "cuda-nvcc", "nvvm", "nvjitlink", "cuda-tileiras", "cuda-nvdisasm", "cuda-runtime", "cuda-crt"}) {
    command += fmt::format(" 'nvidia-{}==13.4.*'", part);
  }
  return command + " 'nvidia-cuda-cccl==13.3.4.*'";
}

}  // namespace warploom::gpu
