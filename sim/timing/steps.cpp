#include "sim/timing/steps.h"

#include <algorithm>
#include <map>

#include "sim/ptx/roles.h"
#include "sim/sass/graph.h"
#include "sim/sass/operands.h"
#include "sim/timing/activity.h"
#include "sim/timing/clock_use.h"
#include "sim/timing/pipes.h"

namespace warploom::timing {
namespace {

using sass::Kind;

bool calls_printf(const ptx::Module& module, const ptx::Instruction& source) {
  const ptx::Operand* callee = source.is(ptx::Opcode::call) ? ptx::callee_of(source) : nullptr;
  return callee != nullptr && callee->is(ptx::Operand::Kind::function) &&
         module.functions[callee->index].name == "vprintf";
}

bool asks_for_local(const ptx::Instruction& source) {
  const std::optional<ptx::MemoryUse> use = ptx::memory_use_of(source);
  return use && (use->space == ptx::Space::local || use->space == ptx::Space::generic);
}

// Whether the interpreter made a request for it. The read in a loop of swaps belongs to the swap's.
bool makes_request(const Step& step, const ptx::Instruction& source) {
  const bool reads_to_swap =
      step.kind == Kind::load_shared && (source.is(ptx::Opcode::atom) || source.is(ptx::Opcode::red));
  return step.pipe >= Pipe::load_store && step.spilled_words == 0 && step.kind != Kind::shuffle &&
         step.kind != Kind::read_special_register && !reads_to_swap && ptx::memory_use_of(source) &&
         (step.kind == Kind::load_constant) == (source.space() == ptx::Space::constant);
}

// Bank 0 comes with the launch, and bank 3 is the program's own. A bank has 1,024 lines.
uint16_t table_line_of(const sass::Instruction& load) {
  const auto [bank, offset] = sass::constant_in(load);
  return bank == 0 || bank == 3 ? 0 : uint16_t(bank << 10 | offset / kConstantLineBytes);
}

int pause_after(const sass::Instruction& instruction, const Profile& gpu) {
  const int pause = std::max(instruction.stall_cycles(), yields(instruction) ? 2 : 1);
  return std::min(pause + (rejoins(instruction) ? int(gpu.rejoin_latency) : 0), UINT8_MAX);
}

// All that does not depend on the other instructions.
Step step_for(const sass::Instruction& instruction, int origin, const Kernel& kernel, const Profile& gpu) {
  const ptx::Instruction& source = kernel.instruction(origin);
  const Kind kind = kind_of(instruction);
  const Service service = service_of(instruction, source, gpu);
  const bool spills = instruction.is_local_access() && !asks_for_local(source);
  const int words = std::clamp(instruction.access_bytes() / 4, 1, Step::kMostSpilledWords);
  return {
      .kind = kind,
      .pipe = service.pipe,
      .wait = service.wait,
      .interval = float(service.cycles),
      .pause = uint8_t(pause_after(instruction, gpu)),
      .awaited = uint8_t(instruction.awaited_counters()),
      .result_counter = uint8_t(instruction.result_counter()),
      .operand_counter = uint8_t(instruction.operand_counter()),
      .bypasses_l1 = ptx::is_strong(source) || source.has("cg"),
      .is_aggregated = kernel.lowering[origin].aggregated,
      .is_float_atomic = kind == Kind::atomic && !source.types.empty() && !is_integer(source.types.front()),
      .prints = kind == Kind::call && calls_printf(*kernel.module, source),
      .reads_time = reads_time(instruction) && reads_time(source),
      .sleeps = is_sleep(instruction),
      .spilled_words = uint8_t(spills ? words : 0),
      .first_spilled = uint16_t(spills ? instruction.address_offset() / 4 : 0),
      .latency = uint16_t(service.latency),
      .origin = origin,
      .queue = -1,
      .constant_line = -1,
      .is_spinning_swap = is_spinning_swap(instruction) && !source.has("cas"),
      .matrices = uint8_t(source.is(ptx::Opcode::wmma) ? matrices_moved(instruction) : 1),
      .least_passes = float(service.passes),
      .operand_cycles = uint8_t(kind == Kind::store || kind == Kind::store_shared ? 2 + 2 * words : 2),
      .is_narrow = instruction.access_bytes() < 4,
  };
}

}  // namespace

Steps::Steps(const Kernel& kernel, const Profile& gpu)
    : queue_of(kernel.module->instructions.size(), -1), duties(kernel) {
  int origin = kernel.entry().first;
  const std::vector<BankUse> banks = bank_uses_of(kernel.code);
  std::map<std::pair<int, int>, int16_t> lines;
  for (size_t i = 0; i < kernel.code.instructions.size(); ++i) {
    const sass::Instruction& instruction = kernel.code.instructions[i];
    if (kernel.lowering.origin[i] >= 0) origin = kernel.lowering.origin[i];
    Step& step = all.emplace_back(step_for(instruction, origin, kernel, gpu));
    step.banks = banks[i];
    if (makes_request(step, kernel.instruction(origin)) || step.sleeps || is_match(instruction)) {
      if (queue_of[origin] < 0) queue_of[origin] = queues++;
      step.queue = queue_of[origin];
    }
    if (step.kind == Kind::load_constant && step.queue < 0) step.table_line = table_line_of(instruction);
    if (const std::optional<sass::Constant> constant = constant_operand(instruction)) {
      const std::pair line(constant->bank, constant->offset / kConstantLineBytes);
      step.constant_line = lines.try_emplace(line, int16_t(lines.size())).first->second;
      step.is_own_constant = constant->bank != 0;
    }
  }
  constant_lines = int(lines.size());
  duties.assign(gpu, all);
}

}  // namespace warploom::timing
