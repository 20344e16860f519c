// A debugger for one launch. It shows all of a block's threads together, and goes backwards as easily as forwards: a
// simulation always gives the same result, so any moment can be had by running its block again.
// The kernel is compiled anew for it, with no optimisation. No figure of cost or time comes from here.
#pragma once

#include "app/debug/history.h"
#include "app/debug/stepping.h"
#include "app/debug/traps.h"

namespace warploom::debug {

// What is to be debugged.
struct Subject {
  app::Job job;
  Profile gpu;
  uint64_t instruction_budget = launch::Options().instruction_budget;
  std::vector<std::shared_ptr<const app::Code>> saved_codes;  // if the debugger's is among them, no compiler is needed
};

// One thread at a time may use it. Everything throws InputError and Cancelled.
class Debugger {
 public:
  Debugger(const Subject& subject, const gpu::Compiler& compiler, Progress* progress);

  void report_to(Progress* progress) { replay_.progress = progress; }
  const Listing& listing() const { return replay_.listing(); }
  const LaunchShape& shape() const { return replay_.shape(); }

  // It has at least one stop, and lasts until another block's is asked for.
  const Walk& walk_of(uint64_t block);

  Sight look(const Position& at, size_t call, const std::vector<std::string>& watches) {
    return look_at(replay_, atlas_, walk_of(at.block), at.stop, call, watches);
  }
  Table look(uint64_t block, const std::vector<bool>& lines, int pass, const std::vector<std::string>& expressions) {
    return look_at_pass(replay_, atlas_, block, lines, pass, expressions);
  }
  std::optional<Hit> run_to_trap(const Position& from, int way, const Traps& traps) {
    return find_hit(replay_, atlas_, traps, walk_of(from.block), from.stop, way);
  }
  std::optional<int> find_access(uint64_t block, int thread, const std::vector<bool>& lines, int64_t offset,
                                 int bytes) {
    return debug::find_access(replay_, block, thread, lines, offset, bytes);
  }

  // About all that the launch does to an element, such as "out[5]".
  Question about(const std::string& element, uint64_t block) const;
  // The same for one of the job's buffers.
  Question about(size_t buffer, uint64_t index) const;
  History why(const Question& question, int most_depth, size_t most_reads) {
    return historian_.ask(question, most_depth, most_reads);
  }

 private:
  Replay replay_;
  Atlas atlas_;
  Historian historian_;
  std::optional<Walk> walk_;
};

}  // namespace warploom::debug
