// An exact division, reciprocal or root is a few machine instructions for ordinary numbers, and a subroutine for
// the rest. The result is the same, but the time is not.
#pragma once

#include "sim/exec/decoder.h"

namespace warploom::exec {

// Call it before the instruction's own operation, whose result may replace an operand.
void watch_for_odd_operands(Decoder& decoder);

}  // namespace warploom::exec
