// Stores linger in L1 before they leave, and a later one to the same line joins them there. That is why storing a small
// struct field by field costs less than its requests suggest.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "sim/device/profile.h"
#include "sim/timing/activity.h"

namespace warploom::timing {

inline constexpr int kTagBanks = 4;

inline int tag_bank_of(Line line) {
  const auto parity = [&](uint64_t bits) { return std::popcount(line.number & bits) % 2; };
  return parity(0x5555'5555) + 2 * parity(0xaaaa'aaaa);
}

class StoreJoiner {
 public:
  struct Store {
    Line line;
    int bytes;
    double due;      // when it may leave, unless another joins it
    bool is_narrow;  // it has parts of words, which take more room

    // One for each sector, and one more to say which of their bytes count.
    int packets() const { return sector_count(line.sectors) + (bytes < bytes_in(line.sectors) ? 1 : 0); }
  };

  explicit StoreJoiner(const Profile& gpu) : gpu_(gpu) {}

  void add(const Store& store);
  // Each of L1's banks of tags has its share of the room. Takes a store that the line's bank has no more room for.
  std::optional<Store> take_excess(Line line);
  // Takes the first that is due by then.
  std::optional<Store> take_due(double now);

 private:
  using Bank = std::vector<Store>;  // the one that has gone longest without a store is first

  Store take_first(Bank& bank);

  const Profile& gpu_;
  std::array<Bank, kTagBanks> banks_;
  int count_ = 0;
};

}  // namespace warploom::timing
