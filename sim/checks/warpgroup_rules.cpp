#include "sim/checks/warpgroup_rules.h"

#include "sim/ptx/matrices.h"

namespace warploom::checks {
namespace {

bool is_plain_copy(const ptx::Instruction& it) {
  return it.is(ptx::Opcode::mov) && it.operands.size() == 2 && it.operands[0].is(ptx::Operand::Kind::reg) &&
         !it.operands[1].is(ptx::Operand::Kind::list);
}

// Calls visit(register, is_accumulator) for D, and for an A that is in registers.
template <typename Visit>
void for_each_matrix_register(const ptx::Instruction& product, Visit visit) {
  for (size_t position = 0; position < std::min<size_t>(2, product.operands.size()); ++position) {
    for (const ptx::Operand& item : product.operands[position].items) {
      if (item.is(ptx::Operand::Kind::reg)) visit(item.index, position == 0);
    }
  }
}

}  // namespace

WarpgroupRules::WarpgroupRules(Watch& watch) : watch_(watch) {
  const Kernel& kernel = watch.kernel;
  if (!watch.survey.has_warpgroup_work) return;
  find_operands();
  roles_.resize(kernel.module->instructions.size());
  matters_.resize(kernel.flow.segments.size());
  kernel.flow.for_each_instruction([&](int i) {
    roles_[i] = role_of(kernel.instruction(i));
    // ptxas drops setmaxnreg from a kernel whose block size it does not know.
    if (roles_[i] == Role::resize && std::ranges::count(kernel.lowering.origin, i) == 0) roles_[i] = Role::none;
    if (roles_[i] != Role::none) matters_[kernel.flow.segment_of[i]] = true;
  });
}

void WarpgroupRules::find_operands() {
  const Kernel& kernel = watch_.kernel;
  operand_of_.assign(kernel.module->registers.size(), kNone);
  const auto add = [&](int reg, bool /*is_accumulator*/) {
    if (operand_of_[reg] == kNone) operand_of_[reg] = operands_++;
  };
  for (int before = kNone; before != operands_;) {
    before = operands_;
    kernel.flow.for_each_instruction([&](int i) {
      const ptx::Instruction& it = kernel.instruction(i);
      if (it.has("mma_async")) for_each_matrix_register(it, add);
      if (is_plain_copy(it) && it.operands[1].is(ptx::Operand::Kind::reg) && operand_of_[it.operands[1].index] != kNone)
        add(it.operands[0].index, false);
    });
  }
}

WarpgroupRules::Role WarpgroupRules::role_of(const ptx::Instruction& it) const {
  if (it.is(ptx::Opcode::setmaxnreg) && !it.operands.empty()) return Role::resize;
  if (it.is(ptx::Opcode::wgmma)) {
    if (it.has("fence") || it.has("commit_group")) return it.has("fence") ? Role::fence : Role::commit;
    return it.operands.empty() ? Role::none : it.has("wait_group") ? Role::wait : Role::product;
  }
  bool has_operands = false;
  const auto note = [&](int reg) { has_operands |= operand_of_[reg] != kNone; };
  it.for_each_read(note);
  it.for_each_written(note);
  return !has_operands ? Role::none : is_plain_copy(it) ? Role::copy : Role::user;
}

void WarpgroupRules::block_starts(uint64_t block, size_t seat, Attention attention) {
  const size_t warps = matters_.empty() ? 0 : round_up(watch_.shape.warps_per_block(), ptx::kWarpsInAGroup);
  block_.take(seat) = {block, attention, std::vector<Warp>(warps, {std::vector<Operand>(operands_)})};
  attention.listen(Topic::segments, !matters_.empty());
}

void WarpgroupRules::segment_starts(int warp, int segment, LaneMask /*lanes*/) {
  block_->attention.follow(warp, matters_[segment]);
}

void WarpgroupRules::report(FindingKind kind, int warp, int instruction, const Message& message) {
  const Culprit culprit{instruction, block_->number, warp * kWarpSize};
  watch_.reporter.report(kind, Severity::error, culprit, [&](Finding& finding) {
    finding.message = message.with({"thread", watch_.reporter.thread_name(culprit)});
  });
}

WarpgroupRules::Operand* WarpgroupRules::operand_in(int warp, int reg) {
  return operand_of_[reg] == kNone ? nullptr : &block_->warps[warp].operands[operand_of_[reg]];
}

void WarpgroupRules::before(const Execution& execution) {
  const ptx::Instruction& it = watch_.kernel.instruction(execution.instruction);
  Warp& warp = block_->warps[execution.warp];
  const Role role = roles_[execution.instruction];
  // What the whole warp does is counted once, even if its lanes come apart.
  if ((execution.executed & (role < Role::product ? kAllLanes : lane_bit(first_lane(execution.live)))) == 0) return;
  switch (role) {
    case Role::none: break;
    case Role::user:
      it.for_each_read([&](int reg) { use(execution, reg, false); });
      it.for_each_written([&](int reg) { use(execution, reg, true); });
      break;
    case Role::copy: copy(execution); break;
    case Role::product: multiply(execution); break;
    case Role::fence: ++warp.fences, warp.last_wait = kNone; break;
    case Role::commit: ++warp.committed; break;
    case Role::wait:
      warp.complete = std::max(warp.complete, warp.committed - int(it.operands[0].value));
      warp.last_wait = execution.instruction;
      break;
    case Role::resize: warp.last_resize = execution.instruction; break;
  }
}

void WarpgroupRules::require_complete(const Execution& execution, const Operand& operand, bool writes) {
  const Warp& warp = block_->warps[execution.warp];
  if (operand.group < warp.complete) return;
  const auto place = [&](int instruction) { return watch_.reporter.line_name(instruction, execution.instruction); };
  Message cure = "wgmma.add_wait"_id;
  if (warp.last_wait != kNone) cure = {"wgmma.lower_wait"_id, {{"wait", place(warp.last_wait)}}};
  if (operand.group == warp.committed) cure = "wgmma.add_commit"_id;
  const MessageId problem = !operand.is_accumulator ? "wgmma.changes_a"_id
                            : writes                ? "wgmma.changes_sums"_id
                                                    : "wgmma.reads_sums"_id;
  report(FindingKind::race, execution.warp, execution.instruction,
         {problem, {{"place", place(operand.product)}, {"cure", cure}}});
}

void WarpgroupRules::use(const Execution& execution, int reg, bool writes) {
  Operand* operand = operand_in(execution.warp, reg);
  if (operand == nullptr || (!writes && !operand->is_accumulator)) return;
  require_complete(execution, *operand, writes);
  if (writes) operand->group = kNone;
  operand->user = execution.instruction;
  operand->used_after = block_->warps[execution.warp].fences;
}

// The compiler puts copies and constants wherever it likes, even past a fence or before a wait, and ptxas takes them
// out again. So a copy only stands for its source, and a new value needs only a fence since the last wait.
void WarpgroupRules::copy(const Execution& execution) {
  const std::vector<ptx::Operand>& operands = watch_.kernel.instruction(execution.instruction).operands;
  const Warp& warp = block_->warps[execution.warp];
  const Operand* from =
      operands[1].is(ptx::Operand::Kind::reg) ? operand_in(execution.warp, operands[1].index) : nullptr;
  *operand_in(execution.warp, operands[0].index) =
      from != nullptr ? *from : Operand{execution.instruction, warp.last_wait == kNone ? kNone : warp.fences};
}

void WarpgroupRules::multiply(const Execution& execution) {
  Warp& warp = block_->warps[execution.warp];
  if (warp.fences == 0) report(FindingKind::race, execution.warp, execution.instruction, "wgmma.no_first_fence"_id);
  for_each_matrix_register(watch_.kernel.instruction(execution.instruction), [&](int reg, bool is_accumulator) {
    Operand& operand = *operand_in(execution.warp, reg);
    if (operand.is_accumulator != is_accumulator) require_complete(execution, operand, is_accumulator);
    if (warp.fences > 0 && operand.used_after == warp.fences) {
      report(FindingKind::race, execution.warp, execution.instruction,
             {"wgmma.no_fence"_id, {{"place", watch_.reporter.line_name(operand.user, execution.instruction)}}});
    }
    operand = {.product = execution.instruction, .group = warp.committed, .is_accumulator = is_accumulator};
  });
  warp.last_product = execution.instruction;
  ++warp.products;
}

void WarpgroupRules::block_ends() {
  for (int first = 0; first < int(block_->warps.size()); first += ptx::kWarpsInAGroup) check_products(first);
  check_register_counts();
}

void WarpgroupRules::check_products(int first_warp) {
  const std::span group = std::span(block_->warps).subspan(first_warp, ptx::kWarpsInAGroup);
  const auto [idlest, busiest] = std::ranges::minmax_element(group, {}, &Warp::products);
  if (idlest->products == busiest->products) return;
  report(FindingKind::warp_rule, first_warp + int(busiest - group.begin()), busiest->last_product,
         {"wgmma.part_of_a_group"_id, {{"other", first_warp + int(idlest - group.begin())}}});
}

// A warp that asks for more registers waits until others of its block have given them up.
void WarpgroupRules::check_register_counts() {
  constexpr int kUnit = 8;
  int64_t wanted = 0;
  int grower = kNone;
  for (int warp = 0; warp < int(block_->warps.size()); ++warp) {
    if (block_->warps[warp].last_resize == kNone) continue;
    const ptx::Instruction& it = watch_.kernel.instruction(block_->warps[warp].last_resize);
    wanted += it.operands[0].value * kWarpSize;
    if (it.has("inc")) grower = warp;
  }
  const int64_t pool =
      int64_t(round_up(watch_.kernel.code.registers, kUnit)) * kWarpSize * watch_.shape.warps_per_block();
  if (grower == kNone || wanted <= pool) return;
  report(FindingKind::hang, grower, block_->warps[grower].last_resize,
         {"wgmma.too_many_registers"_id, {{"wanted", wanted}, {"pool", pool}}});
}

}  // namespace warploom::checks
