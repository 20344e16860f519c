#include "sim/exec/segments.h"

namespace warploom::exec {
namespace {

class WarpRegisters final : public Registers {
 public:
  explicit WarpRegisters(const Warp& warp) : warp_(warp), program_(warp.context->state.program) {}

  LaneValues of(int reg) const override { return values_in(program_.registers[reg]); }
  size_t results_of(int instruction) const override { return program_.shown[instruction].size(); }
  LaneValues result(int instruction, size_t which) const override {
    return values_in(program_.shown[instruction][which]);
  }

 private:
  LaneValues values_in(Slot slot) const { return {warp_.banks[slot.bank] + slot.offset, slot.lane_bytes}; }

  const Warp& warp_;
  const Program& program_;
};

}  // namespace

void run_followed(Warp& warp, const SegmentCode& code, const Op* next, LaneMask lanes) {
  const Context& context = *warp.context;
  const WarpRegisters registers(warp);
  const Op* const end = code.body.data() + code.body.size();
  const auto finish = [&](const Execution& execution) {
    for (; next != end && next->instruction == execution.instruction; ++next) run_op(warp, *next, lanes);
    context.observers.tell(*warp.followers, &Observer::after, execution);
  };

  int instruction = code.first;
  if (next != code.body.data()) {
    instruction = next[-1].instruction;
    finish({warp.number, instruction++, lanes, warp.active, warp.live, registers});
  }
  for (; instruction <= code.last; ++instruction) {
    const LaneMask executed = lanes & warp.passing(context.state.program.guards[instruction]);
    const Execution execution{warp.number, instruction, lanes, executed, warp.live, registers};
    context.observers.tell(*warp.followers, &Observer::before, execution);
    finish(execution);
  }
}

void finish_wait(Warp& warp, Path& path) {
  const SegmentCode& code = warp.context->state.program.segments[path.at.segment];
  path.at = code.next;
  if (code.on_release.empty() && code.control != ptx::Control::warp_sync) return;

  const WarpRegisters registers(warp);
  const Execution execution{warp.number, code.last, path.lanes, path.lanes, warp.live, registers};
  if (code.control == ptx::Control::warp_sync)
    tell(warp, Topic::synchronisation, &Observer::exchanges, Exchange{execution, warp.arrived, warp.members});
  warp.frame = path.frame;
  for (const Op& op : code.on_release) run_op(warp, op, path.lanes);
  if (!code.on_release.empty()) warp.context->observers.tell(*warp.followers, &Observer::wait_ends, execution);
}

}  // namespace warploom::exec
