// Holds a measured trace against a simulated one of the same code.
//
// Each lane must take the same path and use the same addresses. How the hardware groups lanes into
// warp instructions, and where it runs blocks, are its own choices.
#pragma once

#include <optional>
#include <string>

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

struct Difference {
  uint64_t block = 0;
  int warp = 0;
  int instruction = 0;
  Message message;
};

struct LaneComparison {
  uint64_t warps = 0;              // that both traces have in detail
  std::optional<Difference> path;  // the first of each kind
  std::optional<Difference> address;
  std::optional<Difference> grouping;
};

LaneComparison compare_warp(const Kernel& kernel, const Trace& simulated, const Trace& measured, uint64_t block,
                            int warp);

struct Comparison {
  LaneComparison lanes;
  std::vector<std::string> differing_buffers;
  double difference = 0;          // in those, as a share of their largest element
  bool same_printed = true;       // in any order of lines
  bool reads_leftovers = false;   // in shared memory that nothing wrote
  bool depends_on_order = false;  // a difference may come from the order of atomics, or from a race
  bool is_approximate = false;    // or from instructions whose last bits are left open

  enum class Verdict : uint8_t { same, freedom, disagreement };
  Verdict verdict() const;
  Message summary() const;
};

// `kernel` is null where lanes cannot be compared: for tile code, or code that was compiled differently.
Comparison compare(const Kernel* kernel, const Trace& simulated, const Trace& measured);

const char* name_of(Comparison::Verdict verdict);

}  // namespace warploom::analysis
