#include "sim/trace/finding.h"

#include <algorithm>

namespace warploom {

const char* name_of(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

Finding* Findings::find(FindingKind kind, Severity severity, const std::string& file, int line) {
  const auto found = std::ranges::find_if(list_, [&](const Finding& it) {
    return it.line == line && it.severity == severity && it.kind == kind && it.file == file;
  });
  return found == list_.end() ? nullptr : &*found;
}

void Findings::append(const Findings& later) {
  for (const Finding& finding : later.list_) {
    if (Finding* first = find(finding.kind, finding.severity, finding.file, finding.line)) {
      first->count += finding.count;
    } else {
      list_.push_back(finding);
    }
  }
}

void rank(std::vector<Finding>& findings) {
  // That some of a line's races are harmless is no comfort, if others are not.
  const std::vector<Finding> all = findings;
  std::erase_if(findings, [&](const Finding& it) {
    return it.kind == FindingKind::race && it.severity != Severity::error &&
           std::ranges::any_of(all, [&](const Finding& other) {
             return other.kind == it.kind && other.severity == Severity::error && other.line == it.line &&
                    other.file == it.file;
           });
  });
  std::ranges::stable_sort(findings, {}, [](const Finding& it) { return std::pair(it.severity, -it.cost); });
}

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

}  // namespace warploom
