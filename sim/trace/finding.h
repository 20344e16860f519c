// Something wrong or wasteful in a kernel, in words that a beginner can act on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/message.h"
#include "sim/trace/finding_kind.h"

namespace warploom {

// Saved in traces by number.
enum class Severity : uint8_t { error, warning, note };

const char* name_of(Severity severity);

struct Finding {
  FindingKind kind = FindingKind::out_of_bounds;
  Severity severity = Severity::error;
  std::string file;
  int line = 0;
  Message message;
  // Where it first happened, as far as that applies.
  std::optional<int> instruction;
  std::optional<uint64_t> block;
  std::optional<int> thread;
  std::optional<std::string> buffer;
  std::optional<int64_t> index;
  uint64_t count = 1;  // how often it happened
  double cost = 0;     // ranks warnings: roughly the cycles lost, summed over SMs
};

// Folds repeats: one finding of each kind and severity for a line, the first, with a count.
class Findings {
 public:
  // `describe` fills in the rest of a new finding. It is not called for a repeat.
  template <typename Describe>
  void add(FindingKind kind, Severity severity, const std::string& file, int line, Describe describe) {
    if (Finding* first = find(kind, severity, file, line)) {
      ++first->count;
      return;
    }
    describe(list_.emplace_back(Finding{.kind = kind, .severity = severity, .file = file, .line = line}));
  }

  void append(const Findings& later);
  Finding* find(FindingKind kind, Severity severity, const std::string& file, int line);
  const std::vector<Finding>& list() const { return list_; }

 private:
  std::vector<Finding> list_;
};

// Errors first in the order they happened, then warnings by cost, then notes.
void rank(std::vector<Finding>& findings);
bool has_error(const std::vector<Finding>& findings);

}  // namespace warploom
