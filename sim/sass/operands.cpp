#include "sim/sass/operands.h"

#include <algorithm>

namespace warploom::sass {
namespace {

constexpr unsigned kFirstUniformOpcode = 0x080;
constexpr unsigned kFirstQueuedOpcode = 0x100;
constexpr int kNoRegister = 0xff;

// Three bits say which of b and c is a number, a constant or a uniform register.
enum class Form : uint8_t { registers = 1, c_number, c_constant, b_number, b_constant, b_uniform, c_uniform };

Form form_of(const Instruction& instruction) { return Form(instruction.low >> 9 & 7); }

bool is_among(const Instruction& instruction, std::initializer_list<unsigned> opcodes) {
  return std::ranges::find(opcodes, instruction.opcode()) != opcodes.end();
}

}  // namespace

std::array<Source, 3> sources_of(const Instruction& instruction) {
  // P2R CS2R VOTE PLOP3, and the tensor cores', which are slower than their reads
  if (instruction.opcode() >= kFirstUniformOpcode ||
      is_among(instruction, {0x003, 0x005, 0x006, 0x01c, 0x037, 0x03b, 0x03c, 0x03d, 0x03f, 0x044}))
    return {};
  const bool has_a = !is_among(instruction, {0x002, 0x013, 0x045});  // MOV IABS I2FP
  // IADD3 LEA LOP3 PRMT SHF FFMA IMAD IMAD.WIDE IDP IMAD.HI DFMA HFMA2 HFMA2.MMA
  const bool has_c = is_among(
      instruction, {0x010, 0x011, 0x012, 0x016, 0x019, 0x023, 0x024, 0x025, 0x026, 0x027, 0x02b, 0x031, 0x035});
  const int width = is_among(instruction, {0x028, 0x029, 0x02a, 0x02b}) ? 2 : 1;
  const auto source = [&](int place, uint64_t field, bool is_there, int registers) {
    const int first = int(field & 0xff);
    return Source{first, is_there && first != kNoRegister ? registers : 0, (instruction.high >> (58 + place) & 1) != 0};
  };
  const Form form = form_of(instruction);
  const bool b_takes_cs_field = form == Form::c_number || form == Form::c_constant || form == Form::c_uniform;
  return {source(0, instruction.low >> 24, has_a, width),
          b_takes_cs_field ? source(1, instruction.high, has_c, width)
                           : source(1, instruction.low >> 32, form == Form::registers, width),
          source(2, instruction.high, has_c && !b_takes_cs_field, is_wide_product(instruction) ? 2 : width)};
}

std::optional<Constant> constant_operand(const Instruction& instruction) {
  const Form form = form_of(instruction);
  if (instruction.opcode() >= kFirstQueuedOpcode || (form != Form::b_constant && form != Form::c_constant)) return {};
  return constant_in(instruction);
}

}  // namespace warploom::sass
