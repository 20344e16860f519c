// GPU profiles as files: those in some folders by their names, and any other by its path.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/worker/protocol.h"
#include "sim/core/message.h"
#include "sim/device/profile.h"
#include "sim/os/files.h"

namespace warploom::app {

inline constexpr const char* kDefaultModel = "h100";

struct ProfileFolders {
  os::Path shipped;
  os::Path users;  // whose files hide those of the same name
};

std::vector<std::string> profile_names(const ProfileFolders& folders);

// Letter case, spaces and dashes in a name do not matter. Throws InputError.
Profile load_profile(const std::string& name_or_path, const ProfileFolders& folders);

// The profile that fits a real GPU, or else one made from its properties and the nearest architecture's timings.
Profile profile_for(const std::string& device_name, const gpu::DeviceProperties& device, const ProfileFolders& folders);

// How far its figures can be trusted, in a few words. A profile's own words stay as they are.
Message standing_of(const Profile& profile);

// For a profile that came some other way than from its own file. Throws InputError.
void require_sound(const Profile& profile);

// Each remark becomes a comment beside the figure that it is keyed by.
std::string to_toml(const Profile& profile, const std::map<std::string, std::string>& remarks);

}  // namespace warploom::app
