// Copies and fills of up to three dimensions: their checks, their effect, and their time.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

// Rows of bytes, in slices.
struct Rows {
  Address address = 0;
  uint64_t pitch = 0;
  uint64_t rows_in_a_slice = 0;

  Address row(uint64_t y, uint64_t z) const { return address + (z * rows_in_a_slice + y) * pitch; }
};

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
