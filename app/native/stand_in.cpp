#include "app/native/stand_in.h"

#include <map>

#include "app/native/older_cuda.h"
#include "sim/os/shell.h"
#include "sim/os/surroundings.h"

namespace warploom::runtime {
namespace {

constexpr double kNoCompileLimit = 1e6;  // seconds; the build is the user's own to stop

// nvcc looks for its profile beside the name that it was started by, and tells CMake what it says.
constexpr const char* kProfile = R"(TOP = $(_HERE_)/..
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
LD_LIBRARY_PATH += {libraries}:
PATH += $(CICC_PATH):{programs}:
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
SYSTEM_INCLUDES += "-isystem" "$(TOP)/include/cccl" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"
)";

using Links = std::map<os::Path, os::Path>;  // what each leads to

Links links_for(const gpu::Toolkit& toolkit) {
  const os::Path programs = toolkit.ptxas.parent_path();
  Links links{{"tools/nvcc", programs / "nvcc"},
              {"tools/crt", programs / "crt"},
              {"nvvm", programs.parent_path() / "nvvm"},
              {"lib", client_folder() / "stand_ins"},
              {"lib64", client_folder() / "stand_ins"}};
  for (const os::Path& folder : {toolkit.headers, client_folder() / "library_headers", client_folder() / "include"}) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
      links.try_emplace("include" / entry.path().filename(), entry.path());
  }
  return links;
}

}  // namespace

// Many compilers may start at once. Each step comes out the same whoever takes it, and bin/nvcc comes last.
os::Path stand_in_toolkit(const gpu::Toolkit& toolkit, const os::Path& cache) {
  const Links links = links_for(toolkit);
  std::string all;
  for (const auto& [name, target] : links) all += target;
  const os::Path home = absolute(cache) / fmt::format("toolkit-{:016x}", std::hash<std::string>()(all));
  std::error_code ignored;
  if (exists(home / "bin/nvcc", ignored)) return home;
  for (const char* folder : {"bin", "tools", "include"}) create_directories(home / folder, ignored);
  for (const auto& [name, target] : links) create_symlink(target, home / name, ignored);
  os::write_file(home / "tools/nvcc.profile",
                 fmt::format(fmt::runtime(kProfile), fmt::arg("libraries", toolkit.nvrtc.parent_path().string()),
                             fmt::arg("programs", toolkit.ptxas.parent_path().string())));
  os::write_file(home / "tools/start", fmt::format("#!/bin/sh\nexec {} nvcc \"$@\"\n",
                                                   os::quoted_for_shell((os::program_folder() / "warploom").string())));
  permissions(home / "tools/start", std::filesystem::perms::owner_all, ignored);
  rename(home / "tools/start", home / "bin/nvcc", ignored);
  return home;
}

StoodIn stand_in_for_nvcc(const Words& words, int architecture, const gpu::Toolkit& toolkit, const os::Path& cache,
                          Progress* progress) {
  Nvcc nvcc(toolkit, {.seconds = kNoCompileLimit, .memory_bytes = 0, .cache = cache}, progress);
  nvcc.path = stand_in_toolkit(toolkit, cache) / "tools/nvcc";
  const StandInFlags flags = read_stand_in_flags(words, architecture);
  Words all = flags.target ? Nvcc::own_flags(*flags.target, flags.has_debug_code) : Words();
  if (!flags.names_host_compiler) all.insert(all.end(), {"-ccbin", nvcc.host_compiler});
  all.insert(all.end(), flags.rest.begin(), flags.rest.end());
  const Nvcc::Outcome outcome = nvcc.run(all, {}, os::ScratchFolder().path());
  if (outcome.ending.status != 0) return {outcome.ending, {}, explain_what_is_gone(outcome.ending.errors)};
  return {outcome.ending, older_cuda_in(outcome.older_errors)};
}

}  // namespace warploom::runtime
