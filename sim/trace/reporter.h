// Words findings about a running SIMT kernel: names threads and elements as the source does.
#pragma once

#include "sim/kernel/kernel.h"
#include "sim/ptx/roles.h"
#include "sim/trace/trace.h"

namespace warploom {

struct Culprit {
  int instruction;
  uint64_t block;
  int thread;

  bool operator==(const Culprit&) const = default;
};

class Reporter {
 public:
  Reporter(const Kernel& kernel, const LaunchShape& shape) : kernel_(kernel), shape_(shape) {}

  // `describe` sets the message, and is called only for the first finding of its kind on a line.
  template <typename Describe>
  void report(FindingKind kind, Severity severity, const Culprit& culprit, const Describe& describe) {
    report_at(kernel_.instruction(culprit.instruction).source, kind, severity, culprit, describe);
  }

  template <typename Describe>
  void report_at(ptx::SourceLine place, FindingKind kind, Severity severity, const Culprit& culprit,
                 const Describe& describe) {
    findings_.add(kind, severity, kernel_.module->files.at(place.file), place.line, [&](Finding& finding) {
      finding.instruction = culprit.instruction;
      finding.block = culprit.block;
      finding.thread = culprit.thread;
      describe(finding);
    });
  }

  Message thread_name(const Culprit& culprit) const;        // "thread 3 of block (1, 2)"
  Message line_name(int instruction, int seen_from) const;  // "line 6", with the file if it is another
  bool share_a_line(int a, int b) const { return kernel_.instruction(a).source == kernel_.instruction(b).source; }
  const Findings& findings() const { return findings_; }

 private:
  const Kernel& kernel_;
  const LaunchShape& shape_;
  Findings findings_;
};

void name_element(Finding& finding, const Region& region, int64_t offset);
MessageId verb_for(ptx::MemoryUse::Kind kind);  // "reads"

}  // namespace warploom
