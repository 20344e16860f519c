#include "sim/analysis/advice/adviser.h"

#include <algorithm>

namespace warploom::analysis {

Origin Adviser::origin_of(int instruction) {
  if (origins_.empty()) origins_ = find_origins(kernel);
  const ptx::Instruction& it = kernel.instruction(instruction);
  const auto use = ptx::memory_use_of(it);
  Origin origin;
  if (!use && !it.guard) return origin;
  (use ? *use->address : *it.guard).for_each([&](const ptx::Operand& part) {
    if (part.is(ptx::Operand::Kind::reg)) origin.add(origins_[part.index]);
  });
  return origin;
}

std::vector<int> Adviser::accesses_to(ptx::Space space) const {
  std::vector<int> all;
  kernel.flow.for_each_instruction([&](int i) {
    if (!examples.of(i).empty() && example_of(i).space == space && ptx::memory_use_of(kernel.instruction(i)))
      all.push_back(i);
  });
  return all;
}

Finding& Adviser::warn(FindingKind kind, double cost, Message message, std::optional<int> instruction) {
  const ptx::SourceLine where = kernel.instruction(instruction.value_or(kernel.entry().first)).source;
  return trace.findings.emplace_back(Finding{.kind = kind,
                                             .severity = Severity::warning,
                                             .file = kernel.module->files.at(where.file),
                                             .line = where.line,
                                             .message = std::move(message),
                                             .cost = cost});
}

std::optional<int64_t> usual_step(const costs::Example& example) {
  std::vector<int64_t> steps;
  int64_t previous = example.first_offset();
  for (const int lane : LanesOf(example.lanes)) {
    if (example.offsets[lane] != previous) steps.push_back(std::abs(example.offsets[lane] - previous));
    previous = example.offsets[lane];
  }
  const auto usual = std::ranges::find_if(
      steps, [&](int64_t it) { return 3 * size_t(std::ranges::count(steps, it)) > 2 * steps.size(); });
  return usual == steps.end() ? std::nullopt : std::optional(*usual);
}

}  // namespace warploom::analysis
