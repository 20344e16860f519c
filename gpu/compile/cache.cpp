#include "gpu/compile/cache.h"

#include <xxhash.h>

#include "gpu/compile/remote.h"
#include "sim/os/browser.h"

namespace warploom::gpu {
namespace {

using os::Parcel;
using os::Path;

constexpr uint64_t kLargestEntry = 1 << 30;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// Reading the whole compiler would take longer than most runs.
std::string identity_of(const Path& tool) {
  std::error_code ignored;
  const auto changed = last_write_time(tool, ignored).time_since_epoch().count();
  return digest(fmt::format("{} {} {}", tool.string(), file_size(tool, ignored), changed)).substr(0, 8);
}

std::optional<Parcel> load(const Path& entry) try {
  const std::optional<std::string> bytes = os::read_file_if_there(entry, kLargestEntry);
  const size_t check = digest("").size();
  if (!bytes || bytes->size() < check) return std::nullopt;
  const std::string_view body = std::string_view(*bytes).substr(check);
  return bytes->starts_with(digest(body)) ? std::optional(Parcel::unpack(body)) : std::nullopt;
} catch (const os::NotFetched&) {
  throw;
} catch (const InputError&) {
  return std::nullopt;
}

void store(const Path& entry, const Parcel& parcel) {
  std::error_code ignored;
  create_directories(entry.parent_path(), ignored);
  const std::string body = parcel.pack();
  os::write_file(entry, digest(body) + body);
}

}  // namespace

Parcel Cache::get(const Parcel& input, const Path& tool, const std::function<Parcel()>& make) const {
  if (folder_.empty()) return make();
  const std::string key = digest(input.pack());
  const Path own = folder_ / fmt::format("{}-{}", key, identity_of(tool));
  const Path prepared = folder_ / (key + "-prepared");
  std::optional<Parcel> output = load(own);
  if (!output && (!prepares_ || tool.empty())) output = load(prepared);
  if (output && output->has("failure")) return tool.empty() ? read_answer(output->pack()) : make();
  const bool is_new = !output;
  try {
    if (is_new) output = make();
  } catch (const InputError& error) {
    // A machine with no compiler can then say what this one's said. That it has none is not worth keeping.
    if (prepares_ && !failure_of(error).has("kind")) store(prepared, failure_of(error));
    throw;
  }
  try {
    if (is_new) store(own, *output);
    if (prepares_) store(prepared, *output);
  } catch (const InputError&) {
    if (prepares_) throw;
  }
  return *output;
}

}  // namespace warploom::gpu
