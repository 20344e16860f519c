#include "sim/analysis/vanished.h"

#include <algorithm>
#include <map>

#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::analysis {
namespace {

struct Remains {
  bool branches = false;
};

// Such as `float x = in[i];`, and not the declaration of an array.
bool reads_an_element(std::string_view line) {
  const size_t assignment = line.find('=');
  return line.ends_with(';') && assignment != std::string_view::npos &&
         line.find('[', assignment) != std::string_view::npos && line.find('&', assignment) == std::string_view::npos &&
         !line.starts_with("for");
}

}  // namespace

std::vector<Finding> find_vanished_lines(const Kernel& kernel, const std::string& file, std::string_view text) {
  const ptx::Function& entry = kernel.entry();
  if (kernel.module->file_of(entry.first) != file) return {};
  std::map<int, Remains> remains;
  kernel.flow.for_each_instruction([&](int i) {
    if (kernel.module->file_of(i) == file)
      remains[kernel.instruction(i).source.line].branches |= kernel.instruction(i).guard.has_value();
  });

  std::vector<Finding> notes;
  const auto note = [&](FindingKind kind, int line, MessageId what) {
    notes.push_back({kind, Severity::note, file, line, what});
  };
  const std::string all_code = only_code(text);
  const std::vector<std::string_view> lines = split(all_code, '\n');
  const std::vector<std::string_view> written = split(text, '\n');
  int depth = 0;
  for (int line = std::max(kernel.instruction(entry.first).source.line, 1); line <= int(lines.size()); ++line) {
    const std::string_view code = trimmed(lines[line - 1]);
    const auto left = remains.find(line);
    if (trimmed(written[line - 1]).starts_with("#if")) break;  // what follows may never have been compiled
    if (left == remains.end() && reads_an_element(code)) {
      note(FindingKind::optimised_away, line, "advice.no_instruction"_id);
    } else if ((code.starts_with("if (") || code.starts_with("if(")) && code.find(')') != std::string_view::npos &&
               std::ranges::count(code, '(') == std::ranges::count(code, ')') &&
               (left == remains.end() || !left->second.branches)) {
      note(FindingKind::no_branch, line, "advice.no_branch"_id);
    }
    depth += int(std::ranges::count(code, '{') - std::ranges::count(code, '}'));
    if (depth <= 0 && code.find('}') != std::string_view::npos) break;
  }
  return notes;
}

}  // namespace warploom::analysis
