// What a program on a real GPU tells us of itself. client/watch.cpp sends these down kChannel, in no particular order.
#pragma once

#include <array>
#include <cstdint>

namespace warploom::runtime {

// Each is followed by `name_bytes` letters. Times are in nanoseconds, on one clock for the host and the device.
struct Sighting {
  enum class Kind : uint32_t {
    call,  // of the CUDA runtime. The four that follow are work that a call gave the device
    kernel,
    copy,
    peer_copy,
    fill,
    ready,    // CUDA has started, at `end`
    failure,  // nothing can be watched, and the name says why
    last,     // the program is ending, and waits for a byte in answer
  };

  Kind kind = Kind::call;
  uint32_t call = 0;  // a number that a call shares with its work
  uint64_t start = 0;
  uint64_t end = 0;
  int32_t error = 0;  // that the call returned
  uint32_t device = 0;
  uint32_t stream = 0;
  bool is_from_host = false;
  bool is_to_host = false;
  uint64_t bytes = 0;  // for a kernel, of dynamic shared memory
  std::array<int32_t, 3> grid{};
  std::array<int32_t, 3> block{};
  uint32_t name_bytes = 0;
};

}  // namespace warploom::runtime
