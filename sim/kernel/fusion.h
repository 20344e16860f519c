// PTX lets ptxas fuse a mul and an add that name no rounding mode. That skips a rounding, so it shows in results.
// The PTX says which products could be fused, and the machine code of each line says whether they were.
#pragma once

#include <map>
#include <optional>

#include "sim/kernel/lowering.h"

namespace warploom {

// By the instruction that takes a product in.
std::map<int, Fusion> find_fusions(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code);

// ptxas turns a fast division by a constant into a multiplication by this.
std::optional<float> reciprocal_in_place_of(const ptx::Instruction& division);

}  // namespace warploom
