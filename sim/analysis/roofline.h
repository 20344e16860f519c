// A launch's arithmetic, against the two things that limit it on any GPU: how fast the GPU can compute, and how fast
// its memory can bring bytes to compute with.
#pragma once

#include <map>
#include <optional>

#include "sim/costs/flops.h"
#include "sim/device/profile.h"
#include "sim/kernel/kernel.h"

namespace warploom::analysis {

// Rates are for each second.
struct Roofline {
  struct Level {
    const char* key;  // "l2"
    MessageId name;
    double bytes;
    double bandwidth;
  };

  std::map<costs::Arithmetic, uint64_t> flop_by_kind;
  // With the kind that takes longest at its own peak, and all others hidden behind it.
  double peak = 0;
  costs::Arithmetic limiting_kind = costs::Arithmetic::fp32;
  std::vector<Level> levels;  // L2 and DRAM; none if the launch was not timed
  std::optional<double> flop_per_second;

  uint64_t flop() const;
  // FLOP for each byte. None if the level moved no bytes.
  std::optional<double> intensity(const Level& level) const;
  // The lowest roof above the launch, and whose it is: null for the arithmetic's.
  double ceiling() const;
  const Level* limiting_level() const;
};

// None if the simulated trace has no floating-point arithmetic.
std::optional<Roofline> roofline_of(const Kernel& kernel, const Trace& simulated, const Profile& gpu,
                                    std::optional<double> microseconds);

double peak_of(costs::Arithmetic kind, const Profile& gpu);

const char* name_of(costs::Arithmetic kind);  // "tensor_fp16"
MessageId words_for(costs::Arithmetic kind);  // "FP16 on tensor cores"

}  // namespace warploom::analysis
