#include "app/cli/commands.h"
#include "app/installed/installed.h"
#include "app/terminal/terminal.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

void say(std::string_view part, bool is_there, std::string_view detail) {
  print(fmt::format("{:10} {:8} {}\n", part, is_there ? "found" : "missing", detail));
}

bool check_compilers(const gpu::Compiler& compiler) {
  const gpu::Toolkit& toolkit = compiler.toolkit();
  bool has_all = true;
  const auto check = [&](std::string_view part, const os::Path& path, std::string_view use) {
    say(part, !path.empty(), path.empty() ? fmt::format("needed {}", use) : path.string());
    has_all &= !path.empty();
  };
  try {
    say("compiler", true, fmt::format("{}, {}", compiler.version(), toolkit.nvrtc.string()));
  } catch (const InputError& error) {
    say("compiler", false,
        toolkit.nvrtc.empty()
            ? "NVRTC is needed to compile kernels; saved traces and recorded scenarios open without it"
            : error.what());
    has_all = false;
  }
  check("headers", toolkit.headers, "for cuda_fp16.h, cooperative groups and CUB");
  check("ptxas", toolkit.ptxas, "to add probes for a real GPU, and for .ptx sources");
  check("Tile tools", toolkit.tileiras,
        "to run Tile C++ on a GPU, and to see its threads (tileiras, CUDA 13.3 or later)");
  const os::Path nvcc = toolkit.ptxas.parent_path() / "nvcc";
  check("nvcc", !toolkit.ptxas.empty() && exists(nvcc) ? nvcc : "",
        "for whole programs, with a C++ compiler such as g++");
  check("nvdisasm", toolkit.nvdisasm, "to show machine code");
  return has_all;
}

void check_gpu(const gpu::WorkerOptions& options) try {
  const gpu::Worker worker(options, nullptr);
  const gpu::DeviceProperties& it = worker.properties();
  say("driver", true, fmt::format("for CUDA {}.{}", it.driver_version / 1000, it.driver_version % 1000 / 10));
  say("GPU", true,
      fmt::format("{}, sm_{}, {}; its model is {}", worker.name(), it.architecture, counted(it.sms, "SM"),
                  profile_for(worker.name(), it).standing));
} catch (const gpu::GpuError& error) {
  say("driver", false, error.what());
  say("GPU", false, "only --gpu needs one. Install NVIDIA's driver, or use another machine's GPU with --remote HOST");
}

// Only the window's program links OpenGL, so that this one starts without it.
void check_opengl() {
  os::Process window({os::program_folder() / "warploom-window", "doctor"}, {});
  const os::Process::Ending ending = window.wait();
  const std::string_view problem = trimmed(ending.errors).substr(ending.errors.starts_with("warploom: ") ? 10 : 0);
  say("OpenGL", ending.status == 0, ending.status == 0 ? trimmed(ending.output) : problem);
}

}  // namespace

int doctor_command(Request& request) {
  const bool has_compilers = check_compilers(gpu::Compiler(installed_toolkit(), request.compiler));
  check_gpu(request.worker);
  check_opengl();
  say("models", !profile_names().empty(), listed(profile_names()));
  print(fmt::format("{:19} {}\n", "cache", request.compiler.cache.string()));
  if (!has_compilers)
    print(fmt::format("\nThis fetches all of NVIDIA's compilers, about 270 MB, and needs no root:\n\n{}\n",
                      toolkit_fetch_command()));
  return kFine;
}

}  // namespace warploom::app
