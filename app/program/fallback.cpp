#include "app/program/fallback.h"

#include <algorithm>

#include "gpu/compile/specific_target.h"
#include "sim/ptx/module.h"
#include "sim/ptx/roles.h"

namespace warploom::app {
namespace {

bool gives_up(const ptx::Module& module, const ptx::Instruction& instruction) {
  if (!instruction.is(ptx::Opcode::call))
    return instruction.is(ptx::Opcode::trap) || instruction.is(ptx::Opcode::brkpt);
  const ptx::Operand* callee = ptx::callee_of(instruction);
  return callee != nullptr && callee->is(ptx::Operand::Kind::function) &&
         module.functions[callee->index].name == "__assertfail";
}

// Each source's PTX stands in the executable as plain text.
bool may_give_up_at(const runtime::Built& built, const Finding& place) {
  const std::string& program = built.executable;
  for (size_t at = program.find("\n.version "); at != std::string::npos; at = program.find("\n.version ", at + 1)) {
    const ptx::Module module = ptx::parse(&program[at], built.name);
    for (int i = 0; i < int(module.instructions.size()); ++i) {
      const ptx::Instruction& it = module.instructions[i];
      if (it.source.line == place.line && gives_up(module, it) &&
          os::Path(module.file_of(i)).filename() == os::Path(place.file).filename())
        return true;
    }
  }
  return false;
}

}  // namespace

void explain_fallbacks(runtime::Record& record, const runtime::BuildRequest& request, const runtime::Built& built,
                       int architecture, const gpu::Toolkit& toolkit, Progress* progress) try {
  const auto asks = [](const auto& file) { return gpu::mentions_specific_target(file.second.text); };
  if (architecture < 90 || !built.path.empty() || built.target.suffix == "a" || std::ranges::none_of(built.files, asks))
    return;
  runtime::BuildRequest specific = request;
  specific.flags.push_back(fmt::format("-arch=sm_{}a", architecture));
  for (runtime::KernelRecord& kernel : record.kernels) {
    for (Finding& finding : kernel.findings) {
      if (finding.kind != FindingKind::trap && finding.kind != FindingKind::assertion) continue;
      if (may_give_up_at(runtime::build(specific, architecture, toolkit, progress), finding)) continue;
      finding.message = {"native.fallback"_id, {{"built", built.target.name()}, {"architecture", architecture}}};
    }
  }
} catch (const InputError&) {
  return;  // it does not build with the `a` either, so the findings stand
}

}  // namespace warploom::app
