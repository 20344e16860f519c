#include "sim/kernel/lost_extension.h"

#include <algorithm>

namespace warploom {
namespace {

// The instruction earlier in the segment that last wrote the register, or -1.
int writer_in_segment(const Kernel& kernel, int reg, int reader) {
  const int first = kernel.flow.segments[kernel.flow.segment_of[reader]].first;
  for (int i = reader - 1; i >= first; --i) {
    bool writes = false;
    kernel.instruction(i).for_each_written([&](int written) { writes |= written == reg; });
    if (writes) return i;
  }
  return -1;
}

}  // namespace

bool is_lost_extension(const Kernel& kernel, int instruction) {
  const ptx::Instruction& it = kernel.instruction(instruction);
  const bool extends =
      it.types.size() == 2 && it.types[1] == ptx::Type::u16 && is_integer(it.types[0]) && bits_of(it.types[0]) > 16;
  if (!extends || it.operands.size() != 2 || !it.operands[1].is(ptx::Operand::Kind::reg)) return false;
  const int writer = writer_in_segment(kernel, it.operands[1].index, instruction);
  if (writer < 0) return false;
  const ptx::Instruction& narrowing = kernel.instruction(writer);
  if (!narrowing.is(ptx::Opcode::cvt) || !narrowing.has("sat") || narrowing.types.empty() ||
      narrowing.types[0] != ptx::Type::s16)
    return false;

  constexpr unsigned kI2i = 0x038;
  constexpr unsigned kLop3 = 0x012;
  constexpr unsigned kPrmt = 0x016;
  const std::vector<sass::Instruction>& code = kernel.code.instructions;
  const auto converter = std::ranges::find_if(code, [&](const sass::Instruction& each) {
    return each.opcode() == kI2i && each.ptx_line == narrowing.ptx_line;
  });
  const auto masks_its_result = [&](const sass::Instruction& later) {
    const bool reads_it = (later.low >> 24 & 0xff) == (converter->low >> 16 & 0xff);
    return (later.opcode() == kLop3 || later.opcode() == kPrmt) && (reads_it || later.ptx_line == it.ptx_line);
  };
  return converter != code.end() && std::none_of(converter, code.end(), masks_its_result);
}

}  // namespace warploom
