// Where an operand's lanes are. Values that outlive their segment belong to the warp. Constants
// and all other values are in a bank that the warps share, which keeps the host's cache small.
#pragma once

#include <cstdint>

namespace warploom::exec {

struct Slot {
  enum Bank : uint8_t { own, common, thread_index, of_block, kBanks };
  uint32_t offset = 0;
  Bank bank = common;
  uint8_t lane_bytes = 0;  // 4 or 8; 0 for a predicate, which is one mask
  bool is_fixed = false;   // while a block runs

  bool operator==(const Slot&) const = default;
};

}  // namespace warploom::exec
