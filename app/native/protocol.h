// What a program and the runtime say to each other. The program sends a Request for each call, and
// then obeys Orders until one says that the call is done. Whatever a pointer among the arguments
// leads to, the runtime reads or writes in the program's memory itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace warploom::runtime {

// It stands in each program. The number goes up whenever the protocol, or the arguments of a call, change.
inline constexpr std::string_view kClientMark = "built for Warploom's protocol 2";

// The program inherits these.
inline constexpr int kChannel = 198;
inline constexpr int kSharedFile = 199;  // holds managed and pinned memory

// Byte N of that file appears at this address plus N, for the host and for kernels.
inline constexpr uint64_t kSharedStart = uint64_t{3} << 40;
inline constexpr uint64_t kSharedBytes = uint64_t{1} << 40;

// Return addresses as the executable's file has them, innermost first. Thrust calls from very deep.
using Frames = std::array<uint64_t, 96>;

struct Request {
  std::array<char, 64> name{};
  Frames frames{};
  uint64_t thread = 0;
  bool is_in_a_callback = false;
  bool has_read_a_clock = false;
  int64_t own_nanoseconds = 0;             // since the last call ended
  std::array<std::byte, 160> arguments{};  // one after another, with no padding
};

struct Order {
  static constexpr int kMayRead = 1;
  static constexpr int kMayWrite = 2;
  enum class Kind : uint32_t {
    done,     // `value` is the result, and `bytes` the simulated nanoseconds that the call took
    map,      // shared memory
    unmap,    //
    protect,  // `value` is the access that is left
    print,    // the `bytes` that follow
  };
  Kind kind = Kind::done;
  int32_t value = 0;
  uint64_t address = 0;
  uint64_t bytes = 0;
};

// The program keeps the sizes of its own recent allocations in a table of these, so that copies can be checked.
struct HeapEntry {
  static constexpr size_t kCount = 4093;
  static constexpr size_t slot_of(uint64_t address) { return address / 16 % kCount; }

  uint64_t key = 0;  // the address xor the size, so that an entry that two threads wrote at once matches nothing
  uint64_t bytes = 0;

  bool is_for(uint64_t address) const { return (key ^ bytes) == address; }
};

}  // namespace warploom::runtime
