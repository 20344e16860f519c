#include "sim/checks/warp_rules.h"

#include "sim/ptx/shuffle.h"

namespace warploom::checks {
namespace {

// The compiler puts a comment on either side of inline assembly.
bool is_inline_assembly(const ptx::Module& module, int instruction) {
  const std::string_view before = std::string_view(module.text).substr(0, module.instructions[instruction].begin);
  const size_t mark = before.rfind(" inline asm");
  return mark != std::string_view::npos && before.substr(0, mark).ends_with("// begin");
}

}  // namespace

void WarpRules::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  attention_.take(seat) = attention;
  attention.listen(Topic::synchronisation);
  attention.listen(Topic::segments, !watch_.survey.has_matrices.empty());
}

void WarpRules::report(const Execution& execution, int lane, const Message& message) {
  const Culprit culprit{execution.instruction, watch_.block, execution.warp * kWarpSize + lane};
  watch_.reporter.report(FindingKind::warp_rule, Severity::error, culprit, [&](Finding& finding) {
    finding.message = message.with({"thread", watch_.reporter.thread_name(culprit)});
  });
}

void WarpRules::exchanges(const Exchange& exchange) {
  if (check_masks(exchange) && watch_.kernel.instruction(exchange.instruction).is(ptx::Opcode::shfl))
    check_shuffle(exchange);
}

bool WarpRules::check_masks(const Exchange& exchange) {
  LaneMask checked = 0;
  for (const int lane : LanesOf(exchange.active)) {
    const LaneMask mask = exchange.members[lane];
    if (has_lane(checked, lane)) continue;
    if (!has_lane(mask, lane)) {
      report(exchange, lane, {"warp.outside_mask"_id, {{"lane", lane}, {"mask", mask}}});
      return false;
    }
    for (const int other : LanesOf(mask & exchange.arrived)) {
      if (exchange.members[other] == mask) continue;
      report(exchange, lane,
             {"warp.two_masks"_id, {{"mask", mask}, {"other", other}, {"other_mask", exchange.members[other]}}});
      return false;
    }
    checked |= mask;
  }
  return true;
}

void WarpRules::check_shuffle(const Exchange& exchange) {
  const ptx::Instruction& it = watch_.kernel.instruction(exchange.instruction);
  const auto value = [&](size_t position, int lane) {
    return uint32_t(exchange.registers.value_of(it.operands[position], lane));
  };
  // CUDA's shuffles put 32 less their width in the control word. Libraries that write their own PTX fill it in other
  // ways.
  const int width = kWarpSize - (int32_t(value(3, first_lane(exchange.active))) >> 8);
  const bool is_a_width = width >= 1 && width <= kWarpSize && std::has_single_bit(unsigned(width));
  if (!is_a_width && !is_inline_assembly(*watch_.kernel.module, exchange.instruction))
    return report(exchange, first_lane(exchange.active), {"warp.width"_id, {{"width", width}}});
  if (exchange.arrived == kAllLanes && exchange.members[0] == kAllLanes) return;

  const ptx::ShuffleMode mode = ptx::shuffle_mode_of(it);
  for (const int lane : LanesOf(exchange.active)) {
    const LaneMask mask = exchange.members[lane];
    const int from = ptx::shuffle_source(mode, lane, value(2, lane), value(3, lane)).value_or(lane);
    if (has_lane(mask & exchange.arrived, from)) continue;
    MessageId why = has_lane(mask, from) ? "warp.from_exited"_id : "warp.from_outside_mask"_id;
    if (!has_lane(watch_.shape.lanes_of_warp(exchange.warp), from)) why = "warp.from_no_thread"_id;
    const Culprit reader{exchange.instruction, watch_.block, exchange.warp * kWarpSize + lane};
    watch_.doubt(FindingKind::warp_rule, Severity::error, reader, 0xf, [=, this](Finding& finding) {
      finding.message = {why, {{"thread", watch_.reporter.thread_name(reader)}, {"from", from}, {"mask", mask}}};
    });
  }
}

void WarpRules::segment_starts(int warp, int segment, LaneMask /*lanes*/) {
  attention_->follow(warp, watch_.survey.has_matrices[segment]);
}

void WarpRules::before(const Execution& execution) {
  constexpr int kRowAlignment = 16;
  const ptx::Instruction& it = watch_.kernel.instruction(execution.instruction);
  if (!needs_whole_warp(it) || execution.executed == 0) return;
  const int lane = first_lane(execution.executed);
  if (execution.executed != kAllLanes)
    return report(execution, lane, {"warp.part_of_a_warp"_id, {{"lanes", lane_count(execution.executed)}}});

  if (!it.is(ptx::Opcode::wmma) || it.has("mma") || it.operands.size() < 3 || it.types.empty()) return;
  const int elements = 8 * kRowAlignment / std::max(bits_of(it.types.back()), 1);
  const uint64_t stride = execution.registers.value_of(it.operands[2], lane);
  if (stride % elements != 0) report(execution, lane, {"warp.stride"_id, {{"stride", stride}, {"multiple", elements}}});
}

}  // namespace warploom::checks
