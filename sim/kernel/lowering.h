// What ptxas visibly did with each PTX instruction, read from the machine code's line table.
// Counters, timing and views all consult this one table, for simulated and measured events alike.
#pragma once

#include <vector>

#include "sim/ptx/flow.h"
#include "sim/sass/code.h"

namespace warploom {

// How an instruction that was fused with an earlier multiplication sees its product.
struct Fusion {
  int multiply = -1;     // the instruction that makes the product, or -1 if there is none
  int operand = 0;       // the operand that it arrives in
  bool negates = false;  // it passed through a neg on the way
};

struct Lowered {
  // A conditional branch that became predicates, selects or a predicated exit: its lanes are
  // masked off, but the warp does not split.
  bool predicated = false;
  // The bytes that the machine's access moves for each lane. More than the PTX's when neighbouring
  // accesses were merged into this one, and 0 for those that were merged away or not needed.
  int access_bytes = 0;
  // ptxas unrolled the loop round the access, and made one wide access of those of several turns.
  bool serves_several_turns = false;
  // An atomic on one address, for which the warp first adds up its lanes and then sends one update.
  bool aggregated = false;
  Fusion fusion;
};

// Of the turns that one wide access serves, the one whose bytes come first stands for it.
constexpr bool leads_its_turns(int64_t offset, int bytes, int machine_bytes) {
  return (offset & (machine_bytes - 1)) < bytes;
}

struct Lowering {
  std::vector<Lowered> instructions;  // by PTX instruction
  std::vector<int> origin;            // by machine instruction: its PTX instruction, or -1
  bool spills = false;                // registers are saved to local memory

  const Lowered& operator[](int instruction) const { return instructions[instruction]; }
};

// Without machine code, or without its line table, every instruction stands as written.
Lowering lower(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code);

}  // namespace warploom
