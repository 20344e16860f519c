#include "sim/ptx/roles.h"

#include <algorithm>

namespace warploom::ptx {

Control control_of(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "bra") return Control::branch;
  if (opcode == "brx") return Control::table_branch;
  if (opcode == "call") return Control::call;
  if (opcode == "ret") return Control::leave;
  if (opcode == "exit" || opcode == "trap") return Control::exit;
  if (opcode == "bar" || opcode == "barrier") return instruction.has("warp") ? Control::warp_sync : Control::barrier;
  if (opcode == "shfl" || opcode == "vote" || opcode == "match" || opcode == "redux" || opcode == "elect") {
    return Control::warp_sync;
  }
  return Control::none;
}

std::optional<MemoryUse> memory_use_of(const Instruction& instruction) {
  using Kind = MemoryUse::Kind;
  const std::string& opcode = instruction.opcode;
  const std::vector<Operand>& operands = instruction.operands;
  const auto address = std::ranges::find(operands, Operand::Kind::address, &Operand::kind);
  if (address == operands.end() || instruction.space() == Space::param) return std::nullopt;

  if (opcode == "cp" && instruction.spaces.size() == 2 && operands.size() > 2 &&
      operands[1].is(Operand::Kind::address)) {
    return MemoryUse{Kind::load, Space::global, &operands[1], int(operands[2].value)};
  }
  if (instruction.types.empty()) return std::nullopt;
  MemoryUse use{Kind::load, instruction.space(), &*address,
                bytes_of(instruction.types.back()) * instruction.vector_length()};
  if (opcode == "wmma" || opcode == "ldmatrix" || opcode == "stmatrix") {
    use.bytes = 0;
    if (!instruction.writes_first_operand()) use.kind = Kind::store;
  } else if (opcode == "st") {
    use.kind = Kind::store;
  } else if (opcode == "atom" || opcode == "red") {
    use.kind = Kind::atomic;
  } else if (opcode != "ld" && opcode != "ldu") {
    return std::nullopt;
  }
  return use;
}

bool is_strong(const Instruction& instruction) {
  return instruction.opcode == "atom" || instruction.opcode == "red" || instruction.opcode == "mbarrier" ||
         instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire") ||
         instruction.has("release") || instruction.has("cv");
}

bool may_poll(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return (is_strong(instruction) && instruction.writes_first_operand()) || opcode == "nanosleep" ||
         opcode == "membar" || opcode == "fence";
}

const Operand* callee_of(const Instruction& call) {
  const auto callee =
      std::ranges::find_if(call.operands, [](const Operand& it) { return !it.is(Operand::Kind::list); });
  return callee == call.operands.end() ? nullptr : &*callee;
}

}  // namespace warploom::ptx
