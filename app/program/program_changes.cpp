#include "app/program/program_changes.h"

#include "app/run/sentences.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

std::vector<Message> compare_kernels(const runtime::Record& a, const runtime::Record& b) {
  std::map<std::string, std::array<uint64_t, 2>> cycles;
  for (const runtime::KernelRecord& kernel : a.kernels) cycles[runtime::short_name(kernel.name)][0] += kernel.cycles;
  for (const runtime::KernelRecord& kernel : b.kernels) cycles[runtime::short_name(kernel.name)][1] += kernel.cycles;
  std::vector<Message> reasons;
  for (const auto& [name, both] : cycles) {
    if (both[0] != both[1])
      reasons.push_back({"changes.kernel_cycles"_id, {{"kernel", name}, {"before", both[0]}, {"after", both[1]}}});
  }
  return reasons;
}

std::string_view source_line_of(const ProgramTrace& program, const Finding& finding) {
  const auto file = program.files.find(finding.file);
  const std::vector<std::string_view> lines =
      split(file == program.files.end() ? std::string_view() : file->second, '\n');
  return size_t(finding.line - 1) < lines.size() ? trimmed(lines[finding.line - 1]) : std::string_view();
}

}  // namespace

Changes changes_between(const ProgramTrace& a, const ProgramTrace& b) {
  const double before = a.record.totals.microseconds;
  const double after = b.record.totals.microseconds;
  Changes changes{.verdict = {"changes.program"_id,
                              {{"speed", compare_speeds(before, after)},
                               {"before", three_digits(before)},
                               {"after", three_digits(after)}}},
                  .reasons = compare_kernels(a.record, b.record),
                  .before = figures_of(a),
                  .after = figures_of(b)};
  if (a.gpu.name != b.gpu.name)
    changes.setup.push_back(
        {"changes.from_to"_id, {{"what", "changes.model"_id}, {"before", a.gpu.name}, {"after", b.gpu.name}}});
  if (a.record.output != b.record.output) changes.outputs.emplace_back("changes.printed"_id);
  changes.compare_findings(a.findings(), b.findings(), [&](const Finding& old, const Finding& now) {
    return source_line_of(a, old) == source_line_of(b, now);
  });
  return changes;
}

}  // namespace warploom::app
