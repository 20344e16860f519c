// What one student, and a whole class, may ask of the server. docs/serve.md states these.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warploom::serve {

inline constexpr size_t kLargestOrder = 4 << 20;
inline constexpr size_t kLargestAnswer = 64 << 20;
inline constexpr size_t kMostFiles = 256;

struct Limits {
  double seconds = 20;  // of processor time, for each run of a compiler
  uint64_t memory_bytes = uint64_t{2} << 30;
  int at_once = 1;
  int waiting = 200;
  int per_minute = 600;  // from one address, which a whole room may share
};

}  // namespace warploom::serve
