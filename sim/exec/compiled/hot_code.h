// The parts of a kernel that have run often enough to be worth compiling. The interpreter stays the definition: a
// stretch leaves what its operations would have, and they run in its place whenever anything is out of the ordinary.
#pragma once

#include <atomic>
#include <mutex>

#include "sim/exec/compiled/machine_code.h"
#include "sim/exec/program.h"

namespace warploom::exec {

// Loads that add constants to one register, so that one look at it checks them all.
struct Batch {
  std::vector<int> sites;
  int64_t least_offset = 0;  // from the first site
  int64_t most_offset = 0;
};

// Operations in a row that have formulas. The addresses of its loads are known before it starts.
struct Stretch {
  struct Load {
    const Op* op;
    int site;
    int batch;
  };
  struct Version {
    std::atomic<MachineCode::Function> function = nullptr;
    Circumstances circumstances{0};
  };

  const Op* first = nullptr;
  const Op* end = nullptr;
  int next_instruction = 0;
  mutable std::array<Version, 6> versions;
  std::vector<Batch> batches;
  std::vector<Load> loads;
  std::vector<Formula> formulas;
};

// It serves all of a kernel's launches, and all host threads.
class HotCode {
 public:
  explicit HotCode(size_t segments) : segments_(segments) {}

  // Counts one more run of the segment, and gives nothing until there have been enough. A stretch that has loads is
  // followed by the part of it that comes after them, which can still serve if they do not.
  std::span<const Stretch> stretches_of(const Program& program, int segment, uint32_t enough) {
    Segment& it = segments_[segment];
    if (it.is_planned.load(std::memory_order_acquire)) return it.stretches;
    if (it.runs.fetch_add(1, std::memory_order_relaxed) >= enough) plan(program, segment);
    return {};
  }

  // Null if it cannot be compiled.
  MachineCode::Function function_for(const Stretch& stretch, Circumstances circumstances) {
    for (const Stretch::Version& version : stretch.versions) {
      const MachineCode::Function function = version.function.load(std::memory_order_acquire);
      if (function == nullptr) return compile(stretch, circumstances);
      if (version.circumstances == circumstances) return function;
    }
    return nullptr;
  }

  uint64_t functions() const { return functions_; }

 private:
  struct Segment {
    std::atomic<bool> is_planned = false;
    std::atomic<uint32_t> runs = 0;
    std::vector<Stretch> stretches;
  };

  void plan(const Program& program, int segment);
  MachineCode::Function compile(const Stretch& stretch, Circumstances circumstances);

  std::vector<Segment> segments_;
  std::mutex mutex_;
  MachineCode machine_code_;
  std::atomic<bool> is_full_ = false;
  uint64_t functions_ = 0;
};

}  // namespace warploom::exec
