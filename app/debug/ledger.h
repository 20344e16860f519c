// Every read and write that one block makes of global and shared memory, and which reads fed each write.
// A value is followed through registers, calls, shuffles and a thread's own arrays. What only chose an address or a
// branch does not count as feeding it.
#pragma once

#include "app/debug/replay.h"

namespace warploom::debug {

struct Ledger {
  // A set of reads: none, one (by its index, made negative), or the union of two sets.
  using Sources = int32_t;
  static constexpr Sources kNone = 0;
  static constexpr Sources kUnfollowed = 1;  // it came through a texture, a tensor core or a bulk copy

  struct Touch {
    uint64_t address = 0;
    uint64_t word = 0;  // the aligned eight bytes that hold it, as they were read or left
    uint64_t time = 0;  // a read sees the writes of earlier times
    uint8_t bytes = 0;
    std::optional<Element> as;
  };
  struct Write : Touch {
    Sources sources = kNone;
    int stop = -1;
    int thread = 0;
    bool knows_value = true;
  };

  // A time at which all that has been written by the Replay's time can be seen.
  static uint64_t time_after(uint64_t replay_time) { return (replay_time + 1) * kWarpSize; }

  // In the order in which they were made. Also says whether there is more that we could not follow.
  std::pair<std::vector<const Touch*>, bool> reads_in(Sources sources) const;
  std::vector<const Write*> writes_to(uint64_t address, uint64_t bytes) const;

  Walk walk;
  std::vector<Touch> reads{Touch()};
  std::vector<std::pair<Sources, Sources>> unions{{}, {}};
  std::vector<Write> writes;  // by their words' addresses, and then by time
};

// Throws InputError if the block does too much to keep.
Ledger keep_ledger(Replay& replay, uint64_t block);

}  // namespace warploom::debug
