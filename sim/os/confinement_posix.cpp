#include "sim/os/confinement.h"

#include <fcntl.h>
#include <link.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "sim/core/error.h"
#include "sim/os/reason.h"

namespace warploom::os {
namespace {

// From <linux/landlock.h>, which is newer than the oldest system that we build for.
enum LandlockCall : uint16_t { create_ruleset = 444, add_rule, restrict_self };
constexpr int kAskForVersion = 1;
constexpr int kRuleForAPath = 1;
constexpr uint64_t kMayRun = 1 << 0;
constexpr uint64_t kMayWrite = 1 << 1;
constexpr uint64_t kMayRead = 1 << 2;
constexpr uint64_t kMayList = 1 << 3;
constexpr uint64_t kMayRemoveFolders = 1 << 4;
constexpr uint64_t kMayRemoveFiles = 1 << 5;
constexpr uint64_t kMayMakeFolders = 1 << 7;
constexpr uint64_t kMayMakeFiles = 1 << 8;
constexpr uint64_t kAllOfVersion1 = (1 << 13) - 1;
constexpr uint64_t kMayTruncate = 1 << 14;  // since version 3
constexpr uint64_t kMayUseTcp = 3;          // since version 4

// A rule set forbids each right that it names, except where one of its rules gives it back.
struct RuleSet {
  uint64_t file_rights;
  uint64_t network_rights;
};

struct [[gnu::packed]] Rule {
  uint64_t rights;
  int32_t place;
};

[[noreturn]] void refuse_to_confine() { refuse("system.no_confinement"_id, {{"reason", reason_for()}}); }

void allow(const Descriptor& rules, const Path& path, uint64_t rights) {
  const Descriptor place(::open(path.c_str(), O_PATH | O_CLOEXEC));
  const Rule rule{rights, place.get()};
  if (place && ::syscall(add_rule, rules.get(), kRuleForAPath, &rule, 0) != 0) refuse_to_confine();
}

}  // namespace

Confinement::Confinement(const std::vector<Path>& readable, const Path& writable) {
  const auto version = ::syscall(create_ruleset, nullptr, 0, kAskForVersion);
  if (version < 1) refuse_to_confine();
  const uint64_t may_truncate = version >= 3 ? kMayTruncate : 0;
  const RuleSet all{kAllOfVersion1 | may_truncate, version >= 4 ? kMayUseTcp : 0};
  rules_ = Descriptor(int(::syscall(create_ruleset, &all, sizeof(all), 0)));
  if (!rules_) refuse_to_confine();
  for (const Path& path : readable) allow(rules_, path, kMayRead | kMayRun);
  allow(rules_, writable,
        kMayRead | kMayWrite | kMayList | kMayMakeFiles | kMayRemoveFiles | kMayMakeFolders | kMayRemoveFolders |
            may_truncate);
}

bool Confinement::enter() const {
  return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && ::syscall(restrict_self, rules_.get(), 0) == 0;
}

std::vector<Path> standard_libraries() {
  Path folder;
  ::dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t /*size*/, void* found) {
        const Path file = loaded->dlpi_name;
        if (file.filename() == "libc.so.6") *static_cast<Path*>(found) = file.parent_path();
        return 0;
      },
      &folder);
  std::vector<Path> files;
  for (const char* name : {"ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "librt.so.1",
                           "libpthread.so.0", "libgcc_s.so.1", "libstdc++.so.6"})
    files.push_back(folder / name);
  return files;
}

}  // namespace warploom::os
