// Sorts machine instructions by the part of the SM that serves them.
#pragma once

#include "sim/sass/code.h"

namespace warploom::sass {

enum class Kind : uint8_t {
  integer,   // logic, comparison, addition: the ALU
  multiply,  // integer multiply-add, on half of the FP32 units
  fp32,
  fma32,  // a fused multiply-add, which is timed as fp32
  fp16,
  fp16_on_tensor,  // the tensor cores do half of an A100's or H100's half-precision arithmetic
  fp64,
  fma64,
  special,  // transcendental functions, conversions and bit counts
  tensor,
  uniform,  // runs once for the warp, not once for each lane
  move,     // copies a value or a constant, so it says little about where PTX code went
  read_special_register,
  load_constant,
  load_shared,
  store_shared,
  atomic_shared,
  load,  // global, local or generic
  store,
  atomic,
  texture,
  shuffle,  // goes through the shared-memory crossbar
  barrier,
  fence,
  branch,
  indirect_branch,
  call,
  leave,
  exit,
  converge,  // sets up or waits for the rejoining of lanes
  other,
};

Kind kind_of(const Instruction& instruction);

constexpr bool touches_memory(Kind kind) { return kind >= Kind::load_shared && kind <= Kind::texture; }
constexpr bool ends_block(Kind kind) { return kind >= Kind::branch && kind <= Kind::exit; }

// A branch has a second predicate besides its guard, and may also test for a diverged warp.
bool is_conditional(const Instruction& instruction);

}  // namespace warploom::sass
