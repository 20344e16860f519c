// One end of a copy, or what a fill writes.
#pragma once

#include <driver_types.h>
#include "app/cuda/memory.h"

namespace warploom::runtime {

// Rows of bytes, in slices.
struct Rows {
  Address address = 0;
  uint64_t pitch = 0;
  uint64_t rows_in_a_slice = 0;

  Address row(uint64_t y, uint64_t z) const { return address + (z * rows_in_a_slice + y) * pitch; }
};

struct End {
  MessageId role;  // "source"
  Rows rows;
  cudaExtent size;  // its width is in bytes
  Buffer* buffer;   // null for pageable memory

  bool is_pageable() const { return buffer == nullptr; }
  bool is_on_the_device() const { return buffer != nullptr && buffer->is_on_the_device(); }
  bool counts_as_device() const { return buffer != nullptr && buffer->kind <= Buffer::Kind::managed; }

  uint64_t row_count() const { return size.height * size.depth; }
  Address row(uint64_t number) const { return rows.row(number % size.height, number / size.height); }
  uint64_t bytes() const { return size.width * row_count(); }
  // From its first byte to its last.
  uint64_t span() const { return row(row_count() - 1) + size.width - rows.address; }

  // Within its buffer
  uint64_t offset_of_row(uint64_t number) const { return row(number) - buffer->address; }
  Extent extent() const { return {offset_of_row(0), offset_of_row(0) + span()}; }
};

}  // namespace warploom::runtime
