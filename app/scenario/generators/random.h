// Random numbers that are the same on every machine.
#pragma once

#include <cstdint>

namespace warploom::app {

// From 0 up to 1. SplitMix64's finaliser has no state, so elements can be made in any order.
inline double random_at(int64_t index, int64_t seed) {
  uint64_t x = (uint64_t(index) + 1) * 0x9e3779b97f4a7c15 + uint64_t(seed) * 0xd1342543de82ef95;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return double((x ^ x >> 31) >> 11) * 0x1p-53;
}

// One such number after another.
class Draws {
 public:
  double share() { return random_at(drawn_++, kSeed); }
  int64_t below(int64_t end) { return int64_t(share() * double(end)); }

 private:
  static constexpr int64_t kSeed = 7919;  // unlike those that people give to random()
  int64_t drawn_ = 0;
};

}  // namespace warploom::app
