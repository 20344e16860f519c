// Atomics that only contribute, as those of a sum or a histogram do, need not keep a launch on one host thread.
// Each thread but the first holds its own back until the threads before it have finished. So they reach memory in
// block order, and floats are rounded as they would be on one thread.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/os/pages.h"

namespace warploom::exec {

// What an atomic does to global memory.
struct Contribution {
  std::function<void(std::byte* at, uint64_t value)> make;
  int bytes = 0;
  bool can_merge = false;  // making two in a row is the same as making one on the other's value first
};

class PostponedAtomics {
 public:
  void hold_until(std::function<void()> await_turn);
  bool is_holding() const { return await_turn_ != nullptr; }
  void add(const Contribution& how, std::byte* at, uint64_t value);
  // Waits for this thread's turn, does all that was held back, and holds no more.
  void catch_up();

 private:
  struct Entry {
    std::byte* at;
    uint64_t value;
  };
  struct Series {
    const Contribution* how;
    size_t first;  // among the entries
  };

  struct Latest {
    const Contribution* how = nullptr;
    Entry* entry = nullptr;
  };

  static constexpr size_t kAddressesRemembered = 1 << 16;
  Latest& latest_at(const std::byte* at) { return latest_[reinterpret_cast<uintptr_t>(at) / 4 % kAddressesRemembered]; }

  std::function<void()> await_turn_;
  Pages entries_;
  size_t count_ = 0;
  std::vector<Series> series_;
  std::vector<Latest> latest_;  // by a hash of a word's address
};

}  // namespace warploom::exec
