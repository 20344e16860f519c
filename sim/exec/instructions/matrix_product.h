// The products of matrices, by a warp and by a warpgroup.
#pragma once

#include "sim/exec/decoder.h"

namespace warploom::exec {

// mma and wmma.mma
void multiply_in_a_warp(Decoder& d);

// wgmma's products, fences and waits
void decode_wgmma(Decoder& d);

}  // namespace warploom::exec
