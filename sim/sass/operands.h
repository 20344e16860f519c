// Where a machine instruction's arithmetic takes its operands from.
#pragma once

#include <array>
#include <optional>

#include "sim/sass/code.h"

namespace warploom::sass {

struct Source {
  int first = 0;
  int registers = 0;     // 2 for a pair, and 0 if this operand is no register
  bool is_kept = false;  // `.reuse`: the next instruction can have it in this place without reading it
};

// Operands a, b and c. Memory instructions have none, as their registers are read at leisure.
std::array<Source, 3> sources_of(const Instruction& instruction);

// Bank 0 holds the kernel's arguments and the launch's shape.
struct Constant {
  int bank;
  int offset;
};

// c[bank][offset], of an instruction that has one.
inline Constant constant_in(const Instruction& it) { return {int(it.low >> 54 & 0x1f), int(it.low >> 38 & 0xffff)}; }
// The same, where it stands as an operand of something other than a load.
std::optional<Constant> constant_operand(const Instruction& instruction);

// A product with 64 bits takes two turns in the multiplier.
inline bool is_wide_product(const Instruction& it) { return it.opcode() == 0x025 || it.opcode() == 0x027; }
// ATOMS.CAST.SPIN, which ptxas puts in a loop for the atomics that shared memory does not have.
inline bool is_spinning_swap(const Instruction& it) { return it.opcode() == 0x18d; }
inline bool is_match(const Instruction& it) { return it.opcode() == 0x1a1; }
// B2R, which fetches the result of a barrier that counts or votes.
inline bool reads_barrier(const Instruction& it) { return it.opcode() == 0x11c; }
// S2R of threadIdx.x, y or z.
inline bool reads_thread_index(const Instruction& it) {
  const uint64_t special = it.high >> 8 & 0xff;
  return it.opcode() == 0x119 && special >= 0x21 && special <= 0x23;
}
// LDSM and STSM move one, two or four.
inline int matrices_moved(const Instruction& it) {
  return it.opcode() == 0x03b || it.opcode() == 0x044 ? 1 << (it.high >> 8 & 3) : 0;
}
// ptxas asks the scheduler to try another warp next.
inline bool yields(const Instruction& it) { return (it.high >> 45 & 1) == 0; }

}  // namespace warploom::sass
