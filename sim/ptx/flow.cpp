#include "sim/ptx/flow.h"

#include <algorithm>
#include <set>

#include "sim/core/error.h"
#include "sim/ptx/roles.h"

namespace warploom::ptx {
namespace {

// All that a function mentions, directly or through the initialisers of variables.
struct Mentions {
  std::set<int> functions;
  std::set<int> variables;
  bool calls_by_pointer = false;

  void add(const Module& module, const Operand& operand) {
    if (operand.is(Operand::Kind::function) && module.functions[operand.index].is_defined)
      functions.insert(operand.index);
    if (operand.is(Operand::Kind::variable) && variables.insert(operand.index).second) {
      for (const Variable::Pointer& pointer : module.variables[operand.index].pointers) add(module, pointer.target);
    }
  }

  void add_body(const Module& module, int function) {
    for (int i = module.functions[function].first; i < module.functions[function].end; ++i) {
      const Instruction& instruction = module.instructions[i];
      for (const Operand& operand : instruction.operands) operand.for_each([&](const Operand& it) { add(module, it); });
      const Operand* callee = instruction.is(Opcode::call) ? callee_of(instruction) : nullptr;
      if (callee != nullptr && callee->is(Operand::Kind::reg)) calls_by_pointer = true;
    }
  }
};

// What can be reached from a function, which holds the function itself only if it can call itself.
Mentions reach_of(const Module& module, int function) {
  Mentions reach;
  reach.add_body(module, function);
  for (std::set<int> seen; seen != reach.functions;) {
    for (const int callee : std::set(reach.functions)) {
      if (seen.insert(callee).second) reach.add_body(module, callee);
    }
  }
  return reach;
}

void cut_into_segments(const Module& module, const Function& function, Flow& flow) {
  std::set<int> starts{function.first, function.end};
  for (int i = function.first; i < function.end; ++i) {
    if (control_of(module.instructions[i]) != Control::none) starts.insert(i + 1);
    for (const int target : branch_targets(module, i)) starts.insert(target);
  }
  for (auto start = starts.begin(); *start != function.end; ++start) {
    const Segment segment{*start, *std::next(start)};
    std::fill(flow.segment_of.begin() + segment.first, flow.segment_of.begin() + segment.end,
              int(flow.segments.size()));
    flow.segments.push_back(segment);
  }
}

std::vector<int> successors_of(const Module& module, const Flow& flow, const Segment& segment) {
  const Instruction& last = module.instructions[segment.last()];
  const Control control = control_of(last);
  const bool jumps = control == Control::branch || control == Control::table_branch || control == Control::leave ||
                     control == Control::exit;
  std::vector<int> successors;
  if (!jumps || last.guard) successors.push_back(flow.segment_of[segment.end]);
  for (const int target : branch_targets(module, segment.last())) successors.push_back(flow.segment_of[target]);
  return successors;
}

bool function_polls(const Module& module, int function) {
  const auto first = module.instructions.begin();
  return std::any_of(first + module.functions[function].first, first + module.functions[function].end, may_poll);
}

void find_polling_loops(const Module& module, Flow& flow) {
  const bool callees_poll =
      std::any_of(flow.functions.begin() + 1, flow.functions.end(), [&](int it) { return function_polls(module, it); });
  flow.loop_polls = flow.loop_locks = std::vector<bool>(flow.nest.loops.size());
  flow.for_each_instruction([&](int i) {
    const Instruction& instruction = module.instructions[i];
    if (!may_poll(instruction) && !(callees_poll && instruction.is(Opcode::call))) return;
    for (int loop = flow.nest.loop_of[flow.segment_of[i]]; loop != LoopNest::kNone;
         loop = flow.nest.loops[loop].parent) {
      flow.loop_polls[loop] = true;
      if (instruction.has("cas") || instruction.has("exch")) flow.loop_locks[loop] = true;
    }
  });
}

}  // namespace

std::vector<int> branch_targets(const Module& module, int instruction) {
  const Instruction& branch = module.instructions[instruction];
  const Control control = control_of(branch);
  if (control != Control::branch && control != Control::table_branch) return {};
  std::vector<int> targets;
  if (!branch.operands.empty() && branch.operands.back().is(Operand::Kind::label)) {
    const Label& label = module.labels[branch.operands.back().index];
    if (control == Control::branch) targets.push_back(label.instruction);
    for (const int entry : label.table) targets.push_back(module.labels[entry].instruction);
  }
  if (targets.empty() || std::ranges::min(targets) < 0) module.refuse_at(instruction, "ptx.no_label"_id);
  return targets;
}

Flow find_flow(const Module& module, int kernel) {
  Flow flow{.kernel = kernel, .functions = {kernel}};
  Mentions reach = reach_of(module, kernel);
  // A pointer may have been taken in an earlier launch.
  for (int i = 0; reach.calls_by_pointer && i < int(module.functions.size()); ++i) {
    if (!module.functions[i].is_defined || module.functions[i].is_kernel) continue;
    reach.functions.insert(i);
    reach.add_body(module, i);
  }
  std::ranges::copy_if(reach.functions, std::back_inserter(flow.functions), [&](int it) { return it != kernel; });
  flow.variables.assign(reach.variables.begin(), reach.variables.end());

  flow.segment_of.assign(module.instructions.size(), -1);
  flow.is_recursive.assign(module.functions.size(), false);
  std::vector<int> entries;
  for (const int function : flow.functions) {
    entries.push_back(int(flow.segments.size()));
    cut_into_segments(module, module.functions[function], flow);
    if (function == kernel) continue;
    const Mentions own = reach_of(module, function);
    flow.is_recursive[function] = own.calls_by_pointer || own.functions.contains(function);
  }
  for (const Segment& segment : flow.segments) flow.successors.push_back(successors_of(module, flow, segment));
  flow.nest = find_loops(flow.successors, entries);
  find_polling_loops(module, flow);
  return flow;
}

}  // namespace warploom::ptx
