// Works out which write each poll was waiting for, and which addresses are locks.
//
// A poll waited for the write after which its comparison first came out as it did. Later writes, which the interpreter
// happened to run first, do not count. A lock is an address that a warp takes by an exchange and then puts back.
// Who gets it next is left to the timeline.
#pragma once

#include <unordered_map>

#include "sim/timing/spin.h"
#include "sim/trace/observer.h"

namespace warploom::timing {

class Flags {
 public:
  // One warp, for as long as its block runs.
  struct Party {
    uint64_t id = 0;
    WarpActivity* activity = nullptr;
    Spin spin;
    Gate* last_count = nullptr;  // of its last atomic on a counter in global memory
  };

  struct Word {
    struct Write {
      uint64_t replaced;
      Gate* gate;
    };
    struct Hold {
      uint64_t party;
      size_t cue;
      uint64_t free_value;
    };
    std::vector<Write> writes;
    std::optional<Hold> hold;
    Gate* lock = nullptr;  // once it has been taken and put back
  };

  // The words of global memory, or of one cluster's shared memory.
  struct Memory {
    Gates& gates;
    std::unordered_map<const std::byte*, Word> words;
  };

  explicit Flags(const Kernel& kernel) : kernel_(kernel), polls_(kernel) {}

  const Polls& polls() const { return polls_; }

  // Each returns whether it wants to hear of the warp's next instruction.
  bool accesses(Party& party, Memory& shared, const Access& access);
  bool before(const Execution& execution);
  bool after(const Execution& execution);

 private:
  struct Touch {
    const std::byte* at;
    Memory* memory;
    int lane;
    uint64_t found;
    std::array<uint64_t, Poll::kLongestTest> others{};
  };

  void note_writes();
  void note_write(const Touch& touch, Gate*& shared_gate);
  void note_reads();
  Gate* awaited_by(const Touch& touch, const Word& word) const;

  const Kernel& kernel_;
  Polls polls_;
  Gates gates_;
  Memory global_{gates_, {}};

  // The instruction in hand
  Party* party_ = nullptr;
  const Site* site_ = nullptr;
  const Poll* poll_ = nullptr;
  size_t links_heard_ = 0;
  std::vector<Touch> touches_;
};

}  // namespace warploom::timing
