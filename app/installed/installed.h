// What is installed on this machine. The engine below looks nothing up, and is given what is found here.
#pragma once

#include "app/scenario/profiles.h"
#include "gpu/compile/compiler.h"
#include "gpu/worker/worker.h"

namespace warploom::app {

// Takes the first of these that has NVRTC: $WARPLOOM_CUDA alone if it is set; otherwise the one
// that toolkit_fetch_command() installs, the one that Warploom was built with, the system's, and then pip's.
const gpu::Toolkit& installed_toolkit();
os::Path fetched_toolkit_folder(gpu::Generation generation);
std::string toolkit_fetch_command(gpu::Generation generation);

// The defaults, with this machine's cache and programs.
gpu::Compiler::Options installed_compiler_options();
gpu::WorkerOptions installed_worker_options();

const ProfileFolders& installed_profiles();
inline std::vector<std::string> profile_names() { return profile_names(installed_profiles()); }
inline Profile load_profile(const std::string& name_or_path) {
  return load_profile(name_or_path, installed_profiles());
}
inline Profile profile_for(const std::string& device_name, const gpu::DeviceProperties& device) {
  return profile_for(device_name, device, installed_profiles());
}

}  // namespace warploom::app
