#include "sim/checks/survey.h"

#include "sim/ptx/roles.h"

namespace warploom::checks {
namespace {

std::optional<AsyncKind> operation_started_by(const ptx::Instruction& it) {
  if (it.has("mma_async")) return AsyncKind::matrix;
  if (!it.has("async") || it.has("proxy")) return std::nullopt;
  if (!it.is(ptx::Opcode::cp)) return AsyncKind::store;
  if (it.spaces.size() != 2) return std::nullopt;
  return it.has("tensor") ? AsyncKind::tensor_copy : it.has("bulk") ? AsyncKind::bulk_copy : AsyncKind::copy;
}

Manner manner_of(const ptx::Instruction& it) {
  Manner manner{.is_block_scoped = it.has("cta"),
                .is_read_only = it.has("nc"),
                .is_by_the_whole_warp = it.traits().memory == ptx::OpcodeTraits::Memory::matrix,
                .starts = operation_started_by(it),
                .reduces = it.has("reduce") || it.is(ptx::Opcode::red)};
  if (it.has("mbarrier_init")) manner.fence = Manner::Fence::mbarrier_init;
  if (!it.has("proxy")) return manner;
  manner.fence = it.has("tensormap::generic") && it.has("acquire") ? Manner::Fence::tensor_map : Manner::Fence::proxy;
  manner.fences_shared = it.has("async::generic") || (it.has("async") && it.space() != ptx::Space::global);
  manner.fences_global = it.has("async") && it.space() != ptx::Space::shared;
  if (it.has("tensormap::generic") && it.has("release")) manner.fence = Manner::Fence::memory;
  return manner;
}

bool orders_beyond_its_block(const ptx::Instruction& it) {
  if (it.has("cta") || it.has("proxy") || it.is(ptx::Opcode::mbarrier)) return false;
  return it.is(ptx::Opcode::membar) || it.is(ptx::Opcode::fence) || it.has("acquire") || it.has("release") ||
         it.has("acq_rel") || (it.has("volatile") && it.space() != ptx::Space::shared);
}

void note_result(const ptx::Module& module, const ptx::Instruction& call, std::unordered_map<int, int>& results) {
  const ptx::Operand* callee = ptx::callee_of(call);
  if (callee == nullptr || callee == call.operands.data() || !callee->is(ptx::Operand::Kind::function)) return;
  const std::vector<int>& given = module.functions[callee->index].results;
  if (!given.empty() && !call.operands[0].items.empty()) results[call.operands[0].items[0].index] = given[0];
}

}  // namespace

bool needs_whole_warp(const ptx::Instruction& it) {
  return it.traits().memory == ptx::OpcodeTraits::Memory::matrix || it.is(ptx::Opcode::mma) ||
         it.is(ptx::Opcode::movmatrix) || it.has("mma_async");
}

Survey::Survey(const Kernel& kernel) : manners(kernel.module->instructions.size()) {
  std::vector<bool> is_read(kernel.module->registers.size());
  kernel.flow.for_each_instruction(
      [&](int i) { kernel.instruction(i).for_each_read([&](int reg) { is_read[reg] = true; }); });
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    Manner& manner = manners[i] = manner_of(it);
    it.for_each_written([&](int reg) { manner.gives_a_used_result |= is_read[reg]; });
    has_operations |= manner.starts.has_value();
    if (const auto use = manner.starts ? ptx::memory_use_of(it) : std::nullopt; use && use->bytes < 16)
      finest_operation = 4;
    may_order_blocks |= orders_beyond_its_block(it);
    talks_to_the_host |= it.has("sys") || (it.has("volatile") && it.space() != ptx::Space::shared);
    has_mbarriers |= it.is(ptx::Opcode::mbarrier);
    has_relaxed_signals |=
        (it.is(ptx::Opcode::mbarrier) || it.is(ptx::Opcode::barrier) || it.is(ptx::Opcode::cp)) && it.has("relaxed");
    has_warpgroup_work |= it.is(ptx::Opcode::wgmma) || it.is(ptx::Opcode::setmaxnreg);
    if (needs_whole_warp(it)) {
      has_matrices.resize(kernel.flow.segments.size());
      has_matrices[kernel.flow.segment_of[i]] = true;
    }
    if (it.is(ptx::Opcode::call)) note_result(*kernel.module, it, callees_result);
  });
}

}  // namespace warploom::checks
