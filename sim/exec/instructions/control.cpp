// Branches, calls and exits. They only describe their segment's end; the scheduler acts on it.
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"

namespace warploom::exec {
namespace {

using ptx::Type;
using Kind = ptx::Operand::Kind;

std::vector<FramePart> frame_parts(Decoder& d, const ptx::Operand* list) {
  std::vector<FramePart> parts;
  for (size_t i = 0; list != nullptr && i < list->items.size(); ++i) {
    const ptx::Operand& item = list->items[i];
    if (!item.is(Kind::variable) || !d.layout().is_in_frame(item.index)) d.unsupported("unsupported.arguments"_id);
    parts.push_back(d.layout().frame_part(item.index));
  }
  return parts;
}

// call (results), callee, (arguments), prototype: all but the callee may be missing.
void call(Decoder& d) {
  d.ignore({"uni"});
  const std::vector<ptx::Operand>& operands = d.instruction().operands;
  const ptx::Operand* callee = ptx::callee_of(d.instruction());
  if (callee == nullptr) d.unsupported("unsupported.no_function"_id);
  SegmentCode& segment = d.segment();
  segment.results = frame_parts(d, callee == operands.data() ? nullptr : operands.data());
  segment.arguments = frame_parts(d, callee == &operands.back() ? nullptr : callee + 1);
  segment.selector = d.source(*callee, Type::u64);
  if (callee->is(Kind::function) && !d.kernel().module->functions[callee->index].is_defined) {
    segment.control = ptx::Control::none;
    decode_system_call(d, d.kernel().module->functions[callee->index].name);
  }
}

void trap(Decoder& d) {
  d.emit([instruction = d.index()](Warp& warp) {
    warp.context->stop(FindingKind::trap, Context::culprit(warp, instruction, first_lane(warp.active)), "stop.trap"_id);
  });
}

void jump(Decoder& d) { d.ignore({"uni"}); }

void jump_by_table(Decoder& d) {
  d.ignore({"uni", "idx"});
  d.segment().selector = d.source(0, Type::u32);
}

// The lanes wake together.
void nap(Decoder& d) {
  d.emit([instruction = d.index(), length = d.source(0, Type::u32)](Warp& warp) {
    uint64_t longest = 0;
    for (const int lane : LanesOf(warp.active)) longest = std::max(longest, warp.get(length, lane));
    tell(warp, Topic::segments, &Observer::sleeps, warp.number, instruction, uint32_t(longest));
  });
}

// These change when things happen, and no result.
void pause(Decoder& d) { d.ignore_starting(""); }

}  // namespace

const Family& control_family() {
  static const Family family{{Opcode::bra, jump},      {Opcode::brx, jump_by_table},   {Opcode::call, call},
                             {Opcode::ret, jump},      {Opcode::exit, jump},           {Opcode::trap, trap},
                             {Opcode::brkpt, trap},    {Opcode::setmaxnreg, pause},    {Opcode::nanosleep, nap},
                             {Opcode::pmevent, pause}, {Opcode::griddepcontrol, pause}};
  return family;
}

}  // namespace warploom::exec
