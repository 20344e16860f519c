#include "sim/exec/program.h"

#include "sim/core/error.h"
#include "sim/exec/compiled/hot_code.h"
#include "sim/exec/decoder.h"
#include "sim/kernel/stack.h"

namespace warploom::exec {
namespace {

Edge edge_between(const ptx::Flow& flow, int from, int to) {
  const int loop = flow.nest.loop_repeated_by(from, to);
  return {to, loop == LoopNest::kNone ? flow.nest.rank[to] : flow.nest.loops[loop].end_rank, loop};
}

}  // namespace

Program decode(const Kernel& kernel) {
  const ptx::Module& module = *kernel.module;
  const ptx::Flow& flow = kernel.flow;
  Program program;
  program.guards.resize(module.instructions.size());
  program.shown.resize(module.instructions.size());
  program.registers.resize(module.registers.size());
  Layout layout(kernel, program);
  Decoder decoder(kernel, layout, program);

  const std::vector<uint32_t> stack_frames = stack_frames_of(kernel);
  for (const int function : flow.functions) program.functions[function].stack_bytes = stack_frames[function];
  program.segments.resize(flow.segments.size());
  for (int index = 0; index < int(flow.segments.size()); ++index) {
    const ptx::Segment& segment = flow.segments[index];
    SegmentCode& code = program.segments[index];
    code.function = module.instructions[segment.first].function;
    code.first = segment.first;
    code.last = segment.last();
    code.control = ptx::control_of(module.instructions[segment.last()]);
    layout.begin_segment(index);
    for (int i = segment.first; i < segment.end; ++i) decoder.decode(i, code);

    if (segment.end < module.functions[code.function].end) code.next = edge_between(flow, index, index + 1);
    for (const int target : ptx::branch_targets(module, segment.last())) {
      code.targets.push_back(edge_between(flow, index, flow.segment_of[target]));
    }
    if (segment.first == module.functions[code.function].first)
      program.functions[code.function].entry = {index, flow.nest.rank[index]};
  }
  if (MachineCode::suits_this_host()) program.hot_code = std::make_shared<HotCode>(program.segments.size());
  return program;
}

}  // namespace warploom::exec
