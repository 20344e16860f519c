// alloca, which takes local memory that lasts until its function returns.
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"

namespace warploom::exec {
namespace {

void check_room(const Warp& warp, int lane, int instruction, uint64_t taken) {
  const uint64_t limit = warp.context->state.device.stack_bytes;
  if (taken > limit) {
    warp.context->stop(FindingKind::stack_overflow, Context::culprit(warp, instruction, lane),
                       {"stop.alloca"_id, {{"bytes", taken}, {"limit", limit}}});
  }
  if (taken > Decoder::kAllocaBytes) {
    warp.context->state.kernel.module->refuse_at(instruction,
                                                 {"unsupported.alloca"_id, {{"limit", Decoder::kAllocaBytes}}});
  }
}

void take(Decoder& d) {
  const uint64_t alignment = d.operand_count() > 2 ? std::max<int64_t>(d.operand(2).value, 8) : 8;
  if (alignment > Decoder::kLargestAllocaAlignment) d.unsupported("unsupported.size"_id);
  d.emit([=, instruction = d.index(), taken = d.stack_taken(), size = d.source(1, d.type()),
          to = d.result(0, d.type())](Warp& warp) {
    const uint64_t end = Program::kLocalBase + warp.context->state.program.local_bytes;
    for (const int lane : LanesOf(warp.active)) {
      const uint64_t total =
          round_up(warp.get(taken, lane) + std::min<uint64_t>(warp.get(size, lane), INT64_MAX), alignment);
      check_room(warp, lane, instruction, total);
      warp.set(taken, lane, total);
      warp.set(to, lane, end - total);
    }
  });
}

void move_pointer(Decoder& d, Slot to, Slot from) {
  d.emit([=](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) warp.set(to, lane, warp.get(from, lane));
  });
}

}  // namespace

const Family& stack_family() {
  static const Family family{
      {Opcode::alloca, take},
      {Opcode::stacksave, [](Decoder& d) { move_pointer(d, d.result(0, d.type()), d.stack_taken()); }},
      {Opcode::stackrestore, [](Decoder& d) { move_pointer(d, d.stack_taken(), d.source(0, d.type())); }}};
  return family;
}

}  // namespace warploom::exec
