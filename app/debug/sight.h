// All that there is to see at one stop. It is plain data.
#pragma once

#include "app/debug/atlas.h"

namespace warploom::debug {

struct Position {
  uint64_t block = 0;
  int stop = 0;  // in the block's Walk
  bool operator==(const Position&) const = default;
};

// The values of some expressions in some of a block's threads.
struct Table {
  struct Column {
    enum class Kind : uint8_t { parameter, variable, watch };
    std::string text;
    Kind kind = Kind::watch;
    Message problem;  // if it makes no sense here
  };
  struct Row {
    enum class State : uint8_t {
      here,
      aside,   // the rest of its warp is here
      ended,   // the same, but it has returned
      absent,  // none of its warp comes here, so it has no values
    };
    int thread = 0;
    State state = State::absent;
    std::vector<Datum> values;
    uint64_t time = 0;  // for asking why they are so
  };

  std::vector<Column> columns;
  std::vector<Row> rows;
};

struct Sight {
  struct Call {
    std::string function;
    std::string file;
    int line = 0;
    bool is_inlined = false;
  };

  Position position;
  int warp = 0;
  int thread = 0;           // the first that makes the stop
  int round = 0;            // of the innermost loop; 0 outside all
  std::vector<Call> calls;  // innermost first
  size_t call = 0;          // the one whose variables these are

  // Every thread of the block, each as its own warp comes to this line in this round.
  Table table;
  // The shared and static variables that are in scope, by name, as `warp` finds them.
  std::vector<Datum> memory;
  std::set<std::string> other_names;  // of all the kernel's variables, in scope or not
};

// Both throw InputError and Cancelled. The first gives the variables that are in scope, after the watches.
Sight look_at(Replay& replay, const Atlas& atlas, const Walk& walk, int stop, size_t call,
              const std::vector<std::string>& watches);
// Has a row for each thread that comes to one of these lines a `pass`th time. With no expressions it has the variables.
Table look_at_pass(Replay& replay, const Atlas& atlas, uint64_t block, const std::vector<bool>& lines, int pass,
                   const std::vector<std::string>& expressions);

}  // namespace warploom::debug
