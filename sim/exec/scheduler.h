// Runs one block: each warp in turn as far as it can go, round after round.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

enum class Outcome : uint8_t {
  finished,
  waiting,  // it may be spinning for another block, and will make progress if that one does
  asleep,   // it can never go on unless another block changes memory
  stuck,    // each of its threads is at a barrier, or waits for a phase
};

Outcome run_block(Block& block);

}  // namespace warploom::exec
