// What an instruction means to the rest of the warp and to memory, whatever it computes.
#pragma once

#include <optional>

#include "sim/ptx/module.h"

namespace warploom::ptx {

Control control_of(const Instruction& instruction);

struct MemoryUse {
  enum class Kind : uint8_t { load, store, atomic };

  Kind kind;
  Space space;
  const Operand* address;
  int bytes;  // for each lane; 0 for a matrix, whose addresses follow from its layout
};

// The access that users think of as the instruction's own. Parameters do not count.
std::optional<MemoryUse> memory_use_of(const Instruction& instruction);

// Volatile, atomic or given a memory order: such accesses may be used to synchronise.
bool is_strong(const Instruction& instruction);

// True if a loop that holds the instruction may be waiting for another thread.
bool may_poll(const Instruction& instruction);

// The function that a call names, or the register that holds its address.
const Operand* callee_of(const Instruction& call);

}  // namespace warploom::ptx
