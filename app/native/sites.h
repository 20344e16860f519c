// Where in the user's sources a call was made.
#pragma once

#include <optional>

#include "app/cuda/host.h"
#include "app/native/build.h"
#include "app/native/protocol.h"
#include "sim/os/process.h"

namespace warploom::runtime {

// Asks addr2line, once for each address. Without it no site is known.
class Sites {
 public:
  Sites(const Built& built, const os::Path& executable);

  // The innermost frame that is in one of the user's files, or 0.
  uint64_t users_frame(const Frames& frames);
  const Site& of(const Frames& frames) { return known_[users_frame(frames)]; }

 private:
  Site look_up(uint64_t address);
  std::string next_line();

  const Built& built_;
  std::optional<os::Process> addr2line_;
  std::map<uint64_t, Site> known_{{0, {}}};
};

}  // namespace warploom::runtime
