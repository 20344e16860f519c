// Memory as the user's source knows it: by name, and in elements.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/message.h"
#include "sim/ptx/types.h"

namespace warploom {

// A buffer, a variable, or the threads' local memory.
struct Region {
  std::string name;
  ptx::Space space = ptx::Space::global;
  uint64_t bytes = 0;
  int element_bytes = 1;
  std::vector<int64_t> shape;  // of an array of arrays, rows first

  // Its name as the source has it, or our own words for memory that has none there.
  Message title() const;
  int64_t index_of(int64_t offset) const;
  // "cells[33]" or "tile[2][0]", or "byte 5 of in" for an offset between elements.
  Message element_at(int64_t offset) const;
};

// The names of the regions that no source names. Traces and JSON hold them, so they stay as they are.
inline constexpr const char* kLocalName = "local memory";
inline constexpr const char* kDynamicSharedName = "dynamic shared memory";
inline constexpr const char* kDriversSharedName = "the driver's shared memory";
inline constexpr const char* kParametersName = "the kernel's parameters";
inline constexpr const char* kGridBarrierName = "the grid's barrier";
inline constexpr const char* kHeapName = "memory from malloc";

struct BufferSummary {
  std::string name;
  uint32_t crc32 = 0;
  double sum = 0;
  std::vector<double> samples;  // all its elements, or some thousands that are evenly spread
};

}  // namespace warploom
