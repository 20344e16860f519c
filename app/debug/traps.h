// Breakpoints and watchpoints, and the search for the next place at which one stops a thread.
#pragma once

#include "app/debug/sight.h"

namespace warploom::debug {

struct Breakpoint {
  std::string file;
  int line = 0;
  std::string condition;  // empty to stop every thread
};

// It stops a thread at the line that is about to write an element.
struct Watchpoint {
  std::string element;  // such as "sums[5]"
  uint64_t block = 0;   // that has it, if it is in shared memory
};

struct Traps {
  std::vector<Breakpoint> breakpoints;
  std::vector<Watchpoint> watchpoints;
};

struct Hit {
  Position position;
  int thread = 0;       // the first that it stops
  std::string element;  // of a watchpoint
};

// The address and type of an element, such as "out[5]". Throws InputError.
Object find_element(const Replay& replay, const Atlas& atlas, const std::string& text);

// The first beyond a stop, in its block or in any other. `way` is 1 or -1. Throws InputError and Cancelled.
std::optional<Hit> find_hit(Replay& replay, const Atlas& atlas, const Traps& traps, const Walk& walk, int from,
                            int way);

// The stop at which a thread, on one of these lines, first reaches some bytes of a buffer or a variable, be they
// inside it or not.
std::optional<int> find_access(Replay& replay, uint64_t block, int thread, const std::vector<bool>& lines,
                               int64_t offset, int bytes);

}  // namespace warploom::debug
