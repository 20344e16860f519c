// Copies and fills of up to three dimensions: their checks, their effect, and their time.
#pragma once

#include "app/cuda/end.h"
#include "app/cuda/queue.h"

namespace warploom::runtime {

// Only a graph's node and the driver can fill with more than single bytes.
struct Filling {
  int value = 0;
  unsigned bytes = 1;
};

// Widths are in bytes. Both throw Failure.
// `kind` should be a cudaMemcpyKind, but a program may pass any number.
void copy(Runtime& runtime, const Rows& to, const Rows& from, cudaExtent size, int kind, Queue queue);
void fill(Runtime& runtime, const Rows& to, Filling filling, cudaExtent size, Queue queue);

}  // namespace warploom::runtime
