// A value that came from a race, or from memory that nothing wrote, is only doubtful. Compilers lift loads out of
// their `if` and copy a struct's padding, and correct kernels compute with lanes that they then ignore. It becomes
// a finding once it is used: when it decides a branch, an address, or a result that is kept.
#pragma once

#include <functional>
#include <map>

#include "sim/trace/reporter.h"

namespace warploom::checks {

// What a doubt would be reported as.
struct Concern {
  FindingKind kind;
  Severity severity;
  int instruction;

  auto operator<=>(const Concern&) const = default;
};

// Stands for the reads that a value's doubt came from. 0 is none.
using DoubtId = uint32_t;

class Doubts {
 public:
  using Describe = std::function<void(Finding&)>;

  Doubts(const Kernel& kernel, Reporter& reporter) : kernel_(kernel), reporter_(reporter) {}

  void count(const Concern& concern) { ++case_of(concern).times; }
  // Further cases then need only be counted.
  bool is_reported(const Concern& concern) { return case_of(concern).is_reported; }

  // `reader` is the thread that has the value, and `culprit` the one that the finding is to name.
  DoubtId raise(const Concern& concern, int reader, const Culprit& culprit, Describe describe);
  DoubtId merge(DoubtId a, DoubtId b);
  void report(DoubtId doubt);

  // Gives findings, which may be another host thread's, the number of their cases here.
  void add_counts(Findings& findings) const;

 private:
  struct Case {
    uint64_t bit = 0;
    uint64_t times = 0;
    bool is_reported = false;
    std::map<int, DoubtId> by_reader;
  };

  // One read, or else the meeting of two doubts.
  struct Node {
    uint64_t concerns = 0;  // a bit for each, which the 65th shares with the first
    std::pair<DoubtId, DoubtId> parts;
    Concern concern;
    Culprit culprit;
    Describe describe;
  };

  Case& case_of(const Concern& concern);

  const Kernel& kernel_;
  Reporter& reporter_;
  std::map<Concern, Case> cases_;
  std::vector<Node> nodes_{1};
  std::map<std::pair<DoubtId, DoubtId>, DoubtId> merged_;
};

}  // namespace warploom::checks
