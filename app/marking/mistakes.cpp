#include "app/marking/mistakes.h"

#include <algorithm>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

// Where the answer's threads do very little, a sound kernel may do many times that.
constexpr uint64_t kFewestAccessesCounted = 8;
constexpr size_t kMostCompileErrors = 5;

bool is_error_remark(const Remark& it) {
  return it.message.english().starts_with("error") || it.message.english().starts_with("catastrophic");
}

Message with_place(const Remark& it) {
  return {"text.at_line"_id, {{"file", it.file}, {"line", it.line}, {"problem", it.message}}};
}

}  // namespace

std::vector<Verdict> mistakes_among(const std::vector<Finding>& findings, const std::string& file, const Rules& rules) {
  std::vector<Verdict> mistakes;
  for (const Finding& it : findings) {
    if (it.severity != Severity::error || std::ranges::count(rules.allowed, it.kind) > 0) continue;
    const std::string kind(name_of(it.kind));
    const bool is_own = it.file == file;
    const Message place = is_own ? Message("text.line"_id, {{"line", it.line}})
                                 : Message("text.line_of_file"_id, {{"file", it.file}, {"line", it.line}});
    mistakes.push_back({kind,
                        {"verdict.finding"_id, {{"kind", kind}, {"place", place}, {"problem", it.message}}},
                        is_own ? it.line : 0});
  }
  return mistakes;
}

std::vector<Verdict> mistakes_in(const Trial& trial, const Rules& rules) {
  // An error that stops the launch leaves nothing to compare, so it cannot be allowed.
  std::vector<Verdict> mistakes = mistakes_among(trial.trace().findings, trial.side().code->file, rules);
  if (!mistakes.empty() || trial.trace().ran_to_end) return mistakes;
  return mistakes_among(trial.trace().findings, trial.side().code->file, {});
}

Verdict judge_serial_work(const Trial& trial, const Trial& answer, double limit) {
  const Busiest& busiest = trial.busiest();
  const uint64_t usual = answer.busiest().accesses;
  if (double(busiest.accesses) <= limit * double(std::max(usual, kFewestAccessesCounted))) return {};
  const LaunchShape& shape = trial.trace().shape;
  const std::string block = shape.grid.name_of(busiest.block);
  const Kernel* kernel = trial.side().kernel();
  if (kernel == nullptr)
    return {"serial", {"verdict.serial_block"_id, {{"block", block}, {"count", busiest.accesses}, {"usual", usual}}}};
  return {"serial",
          {"verdict.serial_thread"_id,
           {{"thread", shape.block.name_of(busiest.thread)},
            {"block", block},
            {"count", busiest.accesses},
            {"usual", usual}}},
          kernel->instruction(busiest.instruction).source.line};
}

void refuse_if_library_is_missing(const InputError& failure, const std::vector<gpu::SourceFile>& files) {
  const auto first = std::ranges::find_if(failure.remarks, is_error_remark);
  if (first == failure.remarks.end()) return;
  const auto file = std::ranges::find(files, first->file, &gpu::SourceFile::name);
  const std::vector<std::string_view> lines = split(file == files.end() ? std::string_view() : file->text, '\n');
  if (first->line < 1 || first->line > std::ssize(lines)) return;
  for (const auto& [word, library] : {std::pair("curand_kernel.h", "cuRAND"), std::pair("thrust::", "Thrust")}) {
    if (lines[first->line - 1].find(word) != std::string_view::npos)
      refuse("verdict.library"_id, {{"library", library}, {"problem", with_place(*first)}});
  }
}

std::vector<Verdict> compile_failures(const InputError& failure, const std::string& file) {
  std::vector<Verdict> failures;
  for (const Remark& it : failure.remarks) {
    if (!is_error_remark(it)) continue;
    if (failures.size() == kMostCompileErrors) break;
    failures.push_back({"compile", with_place(it), it.file == file ? it.line : 0, {}, it.message.english()});
  }
  if (!failures.empty()) return failures;
  const std::vector<std::string_view> lines = split(failure.what(), '\n');
  const auto error =
      std::ranges::find_if(lines, [](std::string_view it) { return it.find("error: ") != std::string_view::npos; });
  const bool has_line = !failure.remarks.empty() && failure.remarks.front().file == file;
  return {{"compile", error == lines.end() ? failure.message : Message::as_is(*error),
           has_line ? failure.remarks.front().line : 0}};
}

}  // namespace warploom::app
