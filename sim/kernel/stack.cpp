#include "sim/kernel/stack.h"

#include "sim/sass/kinds.h"

namespace warploom {
namespace {

// R1 is the stack pointer, and a function starts by adding a negative constant to it, with IADD3, IADD or VIADD.
uint32_t stack_taken_by(const sass::Instruction& it) {
  const auto encoding = uint32_t(it.low);
  const auto constant = int32_t(it.low >> 32);
  const bool moves_stack = encoding == 0x0101'7810 || encoding == 0x0101'7835 || encoding == 0x0101'7836;
  return moves_stack && constant < 0 ? 0 - uint32_t(constant) : 0;
}

}  // namespace

std::vector<uint32_t> stack_frames_of(const Kernel& kernel) {
  std::vector<uint32_t> frames(kernel.module->functions.size());
  uint32_t taken = 0;
  for (size_t i = 0; i < kernel.code.instructions.size(); ++i) {
    const sass::Instruction& instruction = kernel.code.instructions[i];
    taken += stack_taken_by(instruction);
    // A function's way out says more surely whose code this is than its start, where others may have been inlined.
    const sass::Kind kind = kind_of(instruction);
    const int origin = kernel.lowering.origin[i];
    if (taken == 0 || origin < 0 || (kind != sass::Kind::leave && kind != sass::Kind::exit)) continue;
    frames[kind == sass::Kind::exit ? kernel.flow.kernel : kernel.instruction(origin).function] =
        std::exchange(taken, 0);
  }
  return frames;
}

}  // namespace warploom
