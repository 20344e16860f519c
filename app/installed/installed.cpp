#include "app/installed/installed.h"

#include <fmt/format.h>

#include <set>

#include "sim/os/shell.h"
#include "sim/os/surroundings.h"
#include "sim/os/system.h"

namespace warploom::app {
namespace {

using gpu::Generation;

// Where pip puts packages: those of PyTorch or CuPy bring NVRTC with them.
void add_python_folders(const os::Path& prefix, std::vector<os::Path>& roots) {
  if constexpr (os::kIsWindows) roots.push_back(prefix / "Lib" / "site-packages");
  std::error_code ignored;
  std::set<os::Path> pythons;
  for (const auto& entry : std::filesystem::directory_iterator(prefix / "lib", ignored)) {
    if (entry.path().filename().string().starts_with("python3")) pythons.insert(entry.path());
  }
  for (const os::Path& python : pythons)
    roots.insert(roots.end(), {python / "site-packages", python / "dist-packages"});
}

std::vector<os::Path> likely_roots() {
  std::vector<os::Path> roots{fetched_toolkit_folder(Generation::cuda_13)};
  if constexpr (!os::kIsWindows) roots.emplace_back(WARPLOOM_BUILD_TOOLKIT);
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const auto root = os::environment(variable)) roots.emplace_back(*root);
  }
  for (const os::Path& folder : os::search_path()) {
    std::error_code missing;
    const os::Path nvcc = canonical(os::program_in(folder, "nvcc"), missing);
    if (!missing) roots.push_back(nvcc.parent_path().parent_path());
  }
  if constexpr (!os::kIsWindows) roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  roots.push_back(fetched_toolkit_folder(Generation::cuda_12));
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const auto prefix = os::environment(variable)) add_python_folders(*prefix, roots);
  }
  if constexpr (os::kIsWindows) return roots;
  if (const auto home = os::environment("HOME")) add_python_folders(os::Path(*home) / ".local", roots);
  add_python_folders("/usr/local", roots);
  return roots;
}

gpu::Toolkit find_toolkit() {
  const os::Path host = os::program_in(os::program_folder(), "warploom-nvrtc");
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

os::Path fetched_toolkit_folder(Generation generation) {
  return os::downloads_folder() / (generation == Generation::cuda_13 ? "cuda" : "cuda12");
}

std::string toolkit_fetch_command(Generation generation) {
  std::string command =
      fmt::format("{} -m pip install --no-deps --upgrade --target {}", os::kIsWindows ? "python" : "python3",
                  os::quoted_for_user(fetched_toolkit_folder(generation).string()));
  const auto add = [&](const std::string& package) { command += ' ' + os::quoted_for_user(package); };
  if (generation == Generation::cuda_12) {
    for (const char* part : {"nvrtc", "nvcc", "runtime", "cccl"}) add(fmt::format("nvidia-cuda-{}-cu12==12.9.*", part));
    return command;
  }
  for (const char* part : {"cuda-nvrtc", "cuda-nvcc", "nvvm", "nvjitlink", "cuda-tileiras", "cuda-nvdisasm",
                           "cuda-runtime", "cuda-crt", "cuda-cupti"}) {
    add(fmt::format("nvidia-{}==13.4.*", part));
  }
  add("nvidia-cuda-cccl==13.3.4.*");
  return command;
}

gpu::Compiler::Options installed_compiler_options() { return {.cache = os::cache_folder()}; }

gpu::WorkerOptions installed_worker_options() {
  const std::optional<std::string> chosen = os::environment("WARPLOOM_WORKER");
  return {.program = chosen.value_or(os::program_in(os::program_folder(), "warploom-worker").string()),
          .remote_program = chosen ? os::quoted_for_shell(*chosen) : "warploom-worker",
          .ssh = os::environment("WARPLOOM_SSH").value_or("ssh")};
}

const ProfileFolders& installed_profiles() {
  static const ProfileFolders folders{os::data_folder() / "assets" / "gpus", os::settings_folder() / "gpus"};
  return folders;
}

}  // namespace warploom::app
