// The control flow of a kernel's machine code.
#pragma once

#include <vector>

#include "sim/core/loops.h"
#include "sim/sass/code.h"

namespace warploom::sass {

// Instructions that are entered only at the first and left only at the last. A stretch also ends
// where the lanes of a split warp wait for each other.
struct Stretch {
  static constexpr int kNone = -1;

  int first = 0;
  int end = 0;
  std::vector<int> next;     // within its routine; falling through comes first
  std::vector<int> callees;  // the routines that its last instruction may call
  int routine = kNone;       // by its first stretch, so 0 is the kernel; none if it cannot be reached
  bool branches = false;     // it has more than one way on
  bool can_exit = false;
  bool can_return = false;

  int length() const { return end - first; }
};

struct Graph {
  explicit Graph(const Code& code);

  std::vector<Stretch> stretches;
  std::vector<int> stretch_of;  // by instruction
  LoopNest nest;
};

// An SM keeps lanes that a branch has split apart until they come to a BSYNC. It waits for all that
// passed the BSSY of the same number together.
inline constexpr int kRejoinings = 16;
inline bool plans_rejoining(const Instruction& it) { return it.opcode() == 0x145; }
inline bool rejoins(const Instruction& it) { return it.opcode() == 0x141; }
inline int rejoining_of(const Instruction& it) { return int(it.low >> 16 & 0xf); }
inline bool syncs_warp(const Instruction& it) { return it.opcode() == 0x148; }

}  // namespace warploom::sass
