// How the runtime simulates a program's launches, and which it keeps. The defaults suit the window.
#pragma once

#include <set>
#include <string>

#include "sim/launch/launch.h"

namespace warploom::runtime {

inline constexpr size_t kMostEvents = 20'000;  // that a record keeps

struct Options {
  launch::Options simulation;
  uint64_t most_memory_bytes = uint64_t{8} << 30;
  uint64_t machine_bytes = UINT64_MAX;
  int devices = 1;  // all of one model

  bool keeps_launches = true;    // the first few of each kernel, and those that show a new error
  std::set<uint64_t> must_keep;  // by number
  std::function<void(uint64_t launch, const std::string& kernel)> on_launch;
};

}  // namespace warploom::runtime
