#include "app/scenario/profiles.h"

#include <algorithm>
#include <set>

#include "app/scenario/table.h"
#include "app/text/recognition.h"
#include "app/text/suggestion.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/os/files.h"

namespace warploom::app {
namespace {

constexpr int64_t kProfileFormat = 1;
constexpr uint64_t kLargestProfile = 1 << 20;
constexpr int kLongestChain = 8;

std::string squeezed(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return key;
}

std::map<std::string, os::Path> known_profiles(const ProfileFolders& folders) {
  std::map<std::string, os::Path> paths;
  for (const os::Path& folder : {folders.shipped, folders.users}) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
      if (entry.path().extension() == ".toml") paths[squeezed(entry.path().stem().string())] = entry.path();
    }
  }
  return paths;
}

// Empty if the value will do. The largest keep the model's own arithmetic safe, and no GPU is near them.
Message objection_to(std::string_view key, double value) {
  const bool is_time = key.ends_with("_latency") || key.ends_with("_cycles");
  const double least = is_time || key == "shared_bytes_reserved" ? 0 : 0.01;
  const double most = key == "warps_per_sm" || key == "blocks_per_sm" ? 128
                      : key == "sms"                                  ? 1024
                      : key == "print_latency"                        ? 1e7
                      : is_time                                       ? 50000
                                                                      : 1 << 30;
  return value >= least && value <= most
             ? Message()
             : Message("key.out_of_range"_id, {{"key", key}, {"least", least}, {"most", most}});
}

void read_field(Table& table, const Profile::Field& field, bool has_default, Profile& profile) {
  const std::optional<Number> value = table.number(field.key);
  if (!value && !has_default && !field.is_optional) table.fail(field.key, "key.no_profile_figure"_id);
  if (!value) return;
  if (const Message objection = objection_to(field.key, value->real); !objection.empty())
    table.fail(field.key, objection);
  if (const auto* member = std::get_if<int Profile::*>(&field.member)) {
    profile.** member = int(*table.integer(field.key));
  } else {
    profile.*std::get<double Profile::*>(field.member) = value->real;
  }
}

Profile load(const std::string& name, const ProfileFolders& folders, int depth) {
  const std::map<std::string, os::Path> known = known_profiles(folders);
  const bool is_path = lower_case(name).ends_with(".toml");
  if (!is_path && !known.contains(squeezed(name))) {
    const std::vector<std::string> names = profile_names(folders);
    refuse(sentences({{"profile.unknown"_id, {{"name", name}}},
                      did_you_mean(squeezed(name), names),
                      {"profile.known"_id, {{"names", listed(names)}}}}));
  }
  const os::Path path = is_path ? os::Path(name) : known.at(squeezed(name));
  const toml::table root = parse_toml(path.filename().string(), decode_text(os::read_file(path, kLargestProfile)));
  Table table(root, path.filename().string());
  table.require_format(kProfileFormat);
  const std::optional<std::string> base = table.text("based_on");
  if (base && depth == kLongestChain) table.fail("based_on", "key.circle"_id);
  Profile profile = base ? load(*base, folders, depth + 1) : Profile();
  profile.name = table.text("name").value_or(path.stem().string());
  profile.standing = table.text("standing").value_or(Message("standing.unchecked"_id).english());
  for (const Profile::Field& field : Profile::fields()) read_field(table, field, base.has_value(), profile);
  table.refuse_other_keys();
  return profile;
}

}  // namespace

std::vector<std::string> profile_names(const ProfileFolders& folders) {
  std::vector<std::string> names;
  for (const auto& entry : known_profiles(folders)) names.push_back(entry.first);
  return names;
}

Profile load_profile(const std::string& name_or_path, const ProfileFolders& folders) {
  return load(name_or_path, folders, 0);
}

Profile profile_for(const std::string& device_name, const gpu::DeviceProperties& device,
                    const ProfileFolders& folders) {
  std::vector<Profile> all;
  for (const std::string& name : profile_names(folders)) all.push_back(load_profile(name, folders));
  std::erase_if(all, [](const Profile& it) { return it.standing.starts_with("imaginary"); });
  const auto fits = [&](const Profile& it) {
    return it.architecture == device.architecture && it.sms == device.sms &&
           squeezed(device_name).find(squeezed(it.name)) != std::string::npos;
  };
  if (all.empty()) refuse("profile.none"_id, {{"folder", folders.shipped.string()}});
  Profile profile = std::ranges::min(all, {}, [&](const Profile& it) {
    return std::tuple(!fits(it), std::abs(it.architecture - device.architecture), -int(it.name.size()));
  });
  if (fits(profile)) return profile;

  profile.standing = Message("standing.borrowed"_id, {{"gpu", profile.name}}).english();
  profile.name = device_name;
  const double scale = double(device.sms) / profile.sms;
  profile.l2_bytes_per_cycle *= scale;
  profile.l2_far_bytes *= scale;
  profile.l2_request_cycles /= scale;
  profile.l2_slices = std::max(int(profile.l2_slices * scale), 2);
  profile.dram_channels = std::max(device.memory_bus_bits / (device.memory_bus_bits > 512 ? 64 : 16), 2);
  profile.l1_bytes += device.shared_bytes_per_sm - profile.shared_bytes_per_sm;
  profile.architecture = device.architecture;
  profile.sms = device.sms;
  profile.warps_per_sm = device.warps_per_sm;
  profile.blocks_per_sm = device.blocks_per_sm;
  profile.registers_per_sm = device.registers_per_sm;
  profile.shared_bytes_per_sm = device.shared_bytes_per_sm;
  profile.shared_bytes_per_block = device.shared_bytes_per_block;
  profile.shared_bytes_reserved = device.shared_bytes_reserved;
  profile.l2_bytes = device.l2_bytes;
  profile.clock_mhz = device.clock_khz / 1e3;
  profile.dram_gb_per_second = 2e-6 * device.memory_clock_khz * device.memory_bus_bits / 8;
  return profile;
}

Message standing_of(const Profile& profile) {
  return Recogniser({"standing.calibrated"_id, "standing.published"_id, "standing.borrowed"_id, "standing.unchecked"_id,
                     "standing.imaginary"_id})
      .recognise(profile.standing);
}

void require_sound(const Profile& profile) {
  for (const Profile::Field& field : Profile::fields()) {
    const Message objection =
        std::visit([&](auto member) { return objection_to(field.key, profile.*member); }, field.member);
    if (!objection.empty()) refuse("profile.unsound"_id, {{"problem", objection}});
  }
}

std::string to_toml(const Profile& profile, const std::map<std::string, std::string>& remarks) {
  std::string text = fmt::format("format = {}\nname = {}\nstanding = {}\n\n", kProfileFormat, app::quoted(profile.name),
                                 app::quoted(profile.standing));
  for (const Profile::Field& field : Profile::fields()) {
    const std::string line =
        std::visit([&](auto member) { return fmt::format("{} = {}", field.key, profile.*member); }, field.member);
    const auto remark = remarks.find(std::string(field.key));
    text += remark == remarks.end() ? line + "\n" : fmt::format("{:34}# {}\n", line, remark->second);
  }
  return text;
}

}  // namespace warploom::app
