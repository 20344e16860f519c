// What the parts of the advice share: the evidence, and a way to speak.
#pragma once

#include <optional>

#include "sim/analysis/advice/advice.h"
#include "sim/analysis/advice/origins.h"
#include "sim/analysis/counters.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {

// Below this much more than the ideal, a cure would not be worth its trouble.
inline constexpr double kExcess = 1.3;

class Adviser : public Observed {
 public:
  Adviser(const Observed& observed, Trace& advised) : Observed(observed), trace(advised) {}

  // Of an instruction's address, or else of its guard.
  Origin origin_of(int instruction);
  // The memory instructions that reached one space.
  std::vector<int> accesses_to(ptx::Space space) const;
  const costs::Example& example_of(int instruction) const { return examples.of(instruction).front(); }
  ptx::MemoryUse use_of(int instruction) const { return *ptx::memory_use_of(kernel.instruction(instruction)); }
  double warp_instructions() const { return double(counters_of(kernel, trace)->warp_instructions); }
  uint64_t warps() const { return trace.shape.grid.volume() * trace.shape.warps_per_block(); }
  // A warp then has threads of several rows of its block.
  bool has_narrow_block() const { return trace.shape.block.x < kWarpSize && trace.shape.block.rank() > 1; }

  // On the line of an instruction, or of the kernel's first. `cost` is roughly the cycles lost, summed over SMs.
  Finding& warn(FindingKind kind, double cost, Message message, std::optional<int> instruction = {});

  Trace& trace;

 private:
  std::vector<Origin> origins_;  // by register, once they are needed
};

// The distance in bytes from most lanes' element to their next neighbour's, if there is such a distance.
// Lanes that share an element count as one.
std::optional<int64_t> usual_step(const costs::Example& example);

// Each is given an instruction whose requests cost more than they need.
Message cure_for_sectors(Adviser& adviser, int instruction);
Message cure_for_conflicts(Adviser& adviser, int instruction);

void advise_on_branches(Adviser& adviser);
void advise_on_launch(Adviser& adviser);
void advise_on_outputs(Adviser& adviser);

}  // namespace warploom::analysis
