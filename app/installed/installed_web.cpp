// A page has no compiler and no GPU. It has what was compiled for its site, and may have a server to ask.
#include "app/installed/installed.h"
#include "sim/os/surroundings.h"

namespace warploom::app {

const gpu::Toolkit& installed_toolkit() {
  static const gpu::Toolkit none;
  return none;
}

gpu::Compiler::Options installed_compiler_options() { return {.cache = os::cache_folder()}; }

gpu::WorkerOptions installed_worker_options() { return {}; }

const ProfileFolders& installed_profiles() {
  static const ProfileFolders folders{os::data_folder() / "assets" / "gpus", os::settings_folder() / "gpus"};
  return folders;
}

}  // namespace warploom::app
