#include "sim/analysis/traffic.h"

#include "sim/analysis/counters.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {

Traffic traffic_of(const Kernel& kernel, const Trace& trace) {
  const Totals all = counters_of(kernel, trace)->memory();
  Traffic traffic{.shared = double(all.wavefronts * costs::kLineBytes),
                  .global = double(all.ideal_sectors * costs::kSectorBytes),
                  .l1 = double(all.sectors * costs::kSectorBytes)};
  if (trace.timing) {
    traffic.l2 = trace.timing->l2_bytes;
    traffic.dram = trace.timing->dram_bytes;
  }
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& instruction = kernel.instruction(i);
    const auto lanes = double(trace.totals[i].lanes);
    for (const ptx::Operand& operand : instruction.operands) {
      operand.for_each([&](const ptx::Operand& part) {
        if (!part.is(ptx::Operand::Kind::reg)) return;
        const ptx::Type type = kernel.module->registers[part.index].type;
        traffic.registers += type == ptx::Type::pred ? 0 : lanes * bytes_of(type);
      });
    }
    const ptx::MemoryUse use = ptx::memory_use_of(instruction).value_or(ptx::MemoryUse{});
    if (use.space == ptx::Space::local) traffic.local += lanes * use.bytes;
    if (use.space == ptx::Space::constant) traffic.constant += lanes * use.bytes;
    if (instruction.is(ptx::Opcode::tex)) traffic.texture += lanes * 16;  // it always gives four channels
  });
  return traffic;
}

}  // namespace warploom::analysis
