// Spares a kernel the launches that could only do what an earlier one did, as a benchmark's do.
//
// A launch is decided by its arguments and by the bytes that it reads. So it is a repeat if those are as they were,
// and what it would write is either there already or can be put there from a copy.
#pragma once

#include <list>

#include "app/cuda/runtime.h"

namespace warploom::runtime {

class Repeats {
 public:
  struct Outcome {
    Trace trace;
    uint64_t instructions = 0;
    std::optional<uint64_t> cycles;
    bool is_estimated = false;
  };

  // If the launch is a repeat, leaves the device and the journal as running it would have. Otherwise gives null.
  const Outcome* replay(Runtime& runtime, const Function& function, const Launch& launch, Journal& journal);
  // For a launch that replay() has just turned down, and that has been run.
  void remember(Runtime& runtime, const Function& function, const Launch& launch, const Journal& journal,
                const Outcome& outcome);

 private:
  using Digest = std::array<uint64_t, 2>;
  // What the launch did with one allocation.
  struct Part {
    size_t allocation = 0;
    Extent read;
    Extent written;
    Digest input{};
    Digest before{};  // of `written`
    Digest after{};
    std::vector<std::byte> output;  // kept only if it has been needed
  };
  struct Known {
    const Function* function;
    Launch launch;
    std::array<uint64_t, 3> surroundings;
    Outcome outcome;
    std::vector<Part> parts;
    std::map<size_t, Use> uses;
    std::map<size_t, Touched> touched;
    bool host_can_write = false;            // some of its memory, with no call
    std::optional<uint64_t> at_rest_since;  // when it was last seen that one more launch would change nothing
  };

  bool can_repeat(const Runtime& runtime, Known& known, Journal& journal);

  std::list<Known> known_;
  uint64_t misses_ = 0;  // since the last repeat
  bool wants_outputs_ = false;
};

}  // namespace warploom::runtime
