// The things that the model's hardware is made of: queues and caches.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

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

// Does one piece of work at a time, but is not told of them in the order that they come. It keeps count of how much of
// each short stretch of time is taken.
class Calendar {
 public:
  // Returns when the work is done.
  double serve(double arrival, double cycles) {
    const double soonest = arrival + cycles;
    for (auto number = uint64_t(arrival / kStretch);; ++number) {
      Stretch& stretch = stretches_[number % stretches_.size()];
      if (stretch.number != number) stretch = {number, 0};
      const double taken = std::min(cycles, kStretch - stretch.taken);
      stretch.taken += taken;
      cycles -= taken;
      if (cycles <= 0) return std::max(soonest, double(number) * kStretch + stretch.taken);
    }
  }

 private:
  static constexpr double kStretch = 32;
  struct Stretch {
    uint64_t number = 0;
    double taken = 0;
  };
  std::array<Stretch, 128> stretches_{};
};

// Holds a few requests until they are served.
class Backlog {
 public:
  explicit Backlog(size_t room) : served_(std::max<size_t>(room, 1)) {}

  // Returns when there is room for the next.
  Cycle add(double served) {
    served_[next_] = Cycle(served);
    if (++next_ == served_.size()) next_ = 0;
    return served_[next_];
  }

 private:
  std::vector<Cycle> served_;
  size_t next_ = 0;
};

// Servers alike, over which addresses are spread. A sample of the GPU has its share of them.
template <typename Unit = Server>
class Pool {
 public:
  Pool(double count, double share)
      : units_(size_t(std::max(std::round(count * share), 1.0))), slowness_(double(units_.size()) / (count * share)) {}

  size_t size() const { return units_.size(); }
  Unit& operator[](uint64_t key) { return units_[uint32_t(key) % uint32_t(units_.size())]; }
  // Makes up for the rounding of their number.
  double slowness() const { return slowness_; }
  double busy() const { return std::ranges::max_element(units_, {}, &Unit::busy)->busy(); }
  double mean_busy() const {
    double sum = 0;
    for (const Unit& unit : units_) sum += unit.busy();
    return sum / double(units_.size());
  }

 private:
  std::vector<Unit> units_;
  double slowness_;
};

// Hardware hashes addresses too, so that a power-of-two stride does not crowd one place.
constexpr uint64_t hashed(uint64_t number) { return (number ^ number >> 7) * 0x9e3779b97f4a7c15 >> 32; }

// Lines of four sectors, each valid or not. A new line takes the place of the least recently used in its set.
class SectorCache {
 public:
  struct Entry {
    uint64_t tag : 56;  // the line's number plus one, so that zeros are an empty cache
    uint64_t sectors : 4;
    uint64_t written : 4;
    uint32_t ready;  // when the last of its sectors arrives
    uint32_t used;
  };

  SectorCache(uint64_t bytes, uint64_t line_bytes)
      : sets_(std::max<uint64_t>(bytes / line_bytes / kWays, 1)), entries_(sets_ * kWays * sizeof(Entry)) {}

  Entry& find_or_make(uint64_t line) {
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
