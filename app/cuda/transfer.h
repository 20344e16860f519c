// Copies and fills of up to three dimensions: their checks, their effect, and their time.
#pragma once

#include "app/cuda/end.h"
#include "app/cuda/runtime.h"

namespace warploom::runtime {

// A call whose name has Async in it names a stream, and the others use the default one.
struct Queue {
  cudaStream_t stream = nullptr;
  bool is_async = false;
};

// Widths are in bytes. Both throw Failure.
// `kind` should be a cudaMemcpyKind, but a program may pass any number.
void copy(Runtime& runtime, const Rows& to, const Rows& from, cudaExtent size, int kind, Queue queue);
void fill(Runtime& runtime, const Rows& to, int value, cudaExtent size, Queue queue);

}  // namespace warploom::runtime
