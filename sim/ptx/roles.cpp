#include "sim/ptx/roles.h"

#include <algorithm>

namespace warploom::ptx {

Control control_of(const Instruction& instruction) {
  if (instruction.is(Opcode::wgmma) && (instruction.has("fence") || instruction.has("wait_group")))
    return Control::barrier;  // for its warpgroup alone
  const Control control = instruction.traits().control;
  if (instruction.is(Opcode::mbarrier) && (instruction.has("test_wait") || instruction.has("try_wait")))
    return Control::phase_wait;
  return control == Control::barrier && instruction.has("warp") ? Control::warp_sync : control;
}

std::optional<MemoryUse> memory_use_of(const Instruction& instruction) {
  using Kind = MemoryUse::Kind;
  using Memory = OpcodeTraits::Memory;
  const std::vector<Operand>& operands = instruction.operands;
  const auto address = std::ranges::find(operands, Operand::Kind::address, &Operand::kind);
  if (address == operands.end() || instruction.space() == Space::param) return std::nullopt;

  if (instruction.has("bulk")) return std::nullopt;
  if (instruction.is(Opcode::cp) && instruction.spaces.size() == 2 && operands.size() > 2 &&
      operands[1].is(Operand::Kind::address)) {
    return MemoryUse{Kind::load, Space::global, &operands[1], int(operands[2].value)};
  }
  if (instruction.types.empty()) return std::nullopt;
  MemoryUse use{Kind::load, instruction.space(), &*address,
                bytes_of(instruction.types.back()) * instruction.vector_length()};
  switch (instruction.traits().memory) {
    case Memory::none: return std::nullopt;
    case Memory::load: break;
    case Memory::store: use.kind = Kind::store; break;
    case Memory::atomic: use.kind = Kind::atomic; break;
    case Memory::matrix:
      use.bytes = 0;
      if (!instruction.writes_first_operand()) use.kind = Kind::store;
  }
  return use;
}

bool is_strong(const Instruction& instruction) {
  return instruction.traits().is_strong || instruction.has("volatile") || instruction.has("relaxed") ||
         instruction.has("acquire") || instruction.has("release") || instruction.has("cv");
}

bool may_poll(const Instruction& instruction) {
  return (is_strong(instruction) && instruction.writes_first_operand()) || instruction.traits().polls;
}

const Operand* callee_of(const Instruction& call) {
  const auto callee =
      std::ranges::find_if(call.operands, [](const Operand& it) { return !it.is(Operand::Kind::list); });
  return callee == call.operands.end() ? nullptr : &*callee;
}

}  // namespace warploom::ptx
