// cudaMemset sets bytes. These catch a value that was meant for whole elements.
#pragma once

#include "app/cuda/end.h"
#include "app/cuda/runtime.h"

namespace warploom::runtime {

// A value that is a byte, but not one of the usual patterns, is only kept in doubt.
void check_fill(Runtime& runtime, const End& to, int value);
// These bytes are read, or written again.
void judge_fill(Runtime& runtime, Buffer& buffer, const Extent& read);
void forget_fill(Buffer& buffer, const Extent& written);

}  // namespace warploom::runtime
