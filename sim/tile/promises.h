// `assume` tells the compiler something about a tile, which it then relies on and never checks. The interpreter does.
#pragma once

#include "sim/core/bytes.h"
#include "sim/tile/module.h"

namespace warploom::tile {

// Its kind goes in the operation's flags, and its numbers in the attributes.
void read_promise(ByteReader& in, Op& op);

}  // namespace warploom::tile
