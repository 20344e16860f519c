// What is on a GPU's board beside the chip. Profiles leave it out, since no timing depends on it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/device/profile.h"

namespace warploom::runtime {

struct Board {
  std::string_view name;
  uint64_t memory_bytes;
  int bus_bits;
  bool corrects_errors = false;
};

// The H100's are its driver's. The others are the sizes on the box, which are a little more than a driver reports.
inline std::optional<Board> known_board_of(const Profile& gpu) {
  constexpr uint64_t kGiB = 1 << 30;
  constexpr std::array<Board, 6> kBoards{{{"H100", 85'017'493'504, 5120, true},
                                          {"A100", 40 * kGiB, 5120, true},
                                          {"3090", 24 * kGiB, 384},
                                          {"4090", 24 * kGiB, 384},
                                          {"5090", 32 * kGiB, 512},
                                          {"T4", 16 * kGiB, 256, true}}};
  const auto* found =
      std::ranges::find_if(kBoards, [&](const Board& it) { return gpu.name.find(it.name) != std::string::npos; });
  return found != kBoards.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace warploom::runtime
