// The two things that the model's hardware is made of: queues and caches.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/os/pages.h"

namespace warploom::timing {

using Cycle = int64_t;
inline constexpr Cycle kNever = Cycle{1} << 38;

// Does one piece of work at a time, in the order that they come.
class Server {
 public:
  // Returns when the work is done.
  double serve(double arrival, double cycles) {
    busy_ += cycles;
    return free_at_ = std::max(free_at_, arrival) + cycles;
  }
  void hold_until(double time) { free_at_ = std::max(free_at_, time); }
  double free_at() const { return free_at_; }
  double busy() const { return busy_; }

 private:
  double free_at_ = 0;
  double busy_ = 0;
};

// Lines of four sectors, each valid or not. A new line takes the place of the least recently used in its set.
class SectorCache {
 public:
  struct Entry {
    uint64_t tag : 60;  // the line's number plus one, so that zeros are an empty cache
    uint64_t sectors : 4;
    uint32_t ready;  // when the last of its sectors arrives
    uint32_t used;
  };

  SectorCache(uint64_t bytes, uint64_t line_bytes)
      : sets_(std::max<uint64_t>(bytes / line_bytes / kWays, 1)), entries_(sets_ * kWays * sizeof(Entry)) {}

  Entry& find_or_make(uint64_t line) {
    // Hardware hashes addresses too, so that a power-of-two stride does not crowd one set.
    const auto mixed = uint32_t(line + ((line >> 5) * 0x9e3779b97f4a7c15 >> 36));
    Entry* set = entries_.as<Entry>() + mixed % uint32_t(sets_) * kWays;
    Entry* entry = std::find_if(set, set + kWays, [&](const Entry& it) { return it.tag == line + 1; });
    if (entry == set + kWays) {
      entry = std::min_element(set, set + kWays, [](const Entry& a, const Entry& b) { return a.used < b.used; });
      *entry = {.tag = line + 1};
    }
    entry->used = ++uses_;
    return *entry;
  }

 private:
  static constexpr int kWays = 8;
  uint64_t sets_;
  Pages entries_;
  uint32_t uses_ = 0;
};

}  // namespace warploom::timing
