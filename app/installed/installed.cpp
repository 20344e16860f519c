#include "app/installed/installed.h"

#include <fmt/format.h>

#include "sim/os/shell.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

os::Path fetched_folder() { return os::downloads_folder() / "cuda"; }

std::vector<os::Path> likely_roots() {
  std::vector<os::Path> roots{fetched_folder() / "nvidia/cu13", WARPLOOM_BUILD_TOOLKIT};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const auto root = os::environment(variable)) roots.emplace_back(*root);
  }
  for (const os::Path& folder : os::search_path()) {
    std::error_code missing;
    const os::Path nvcc = canonical(folder / "nvcc", missing);
    if (!missing) roots.push_back(nvcc.parent_path().parent_path());
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  return roots;
}

gpu::Toolkit find_toolkit() {
  const os::Path host = os::program_folder() / "warploom-nvrtc";
  if (const auto chosen = os::environment("WARPLOOM_CUDA")) return gpu::Toolkit::at(*chosen, host);
  for (const os::Path& root : likely_roots()) {
    if (gpu::Toolkit toolkit = gpu::Toolkit::at(root, host); !toolkit.nvrtc.empty()) return toolkit;
  }
  return {};
}

}  // namespace

const gpu::Toolkit& installed_toolkit() {
  static const gpu::Toolkit toolkit = find_toolkit();
  return toolkit;
}

std::string toolkit_fetch_command() {
  std::string command =
      "python3 -m pip install --no-deps --upgrade --target " + os::quoted_for_shell(fetched_folder().string());
  for (const char* part :
       {"cuda-nvrtc", "cuda-nvcc", "nvvm", "nvjitlink", "cuda-tileiras", "cuda-nvdisasm", "cuda-runtime", "cuda-crt"}) {
    command += fmt::format(" 'nvidia-{}==13.4.*'", part);
  }
  return command + " 'nvidia-cuda-cccl==13.3.4.*'";
}

gpu::Compiler::Options installed_compiler_options() { return {.cache = os::cache_folder()}; }

gpu::WorkerOptions installed_worker_options() {
  const std::optional<std::string> chosen = os::environment("WARPLOOM_WORKER");
  return {.program = chosen.value_or(os::program_folder() / "warploom-worker"),
          .remote_program = chosen ? os::quoted_for_shell(*chosen) : "warploom-worker",
          .ssh = os::environment("WARPLOOM_SSH").value_or("ssh")};
}

const ProfileFolders& installed_profiles() {
  static const ProfileFolders folders{os::data_folder() / "assets" / "gpus", os::settings_folder() / "gpus"};
  return folders;
}

}  // namespace warploom::app
