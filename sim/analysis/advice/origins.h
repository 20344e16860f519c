// What each of a kernel's values is computed from. This tells an index that comes from threadIdx from one that
// is read from an array, which have different cures.
#pragma once

#include <bitset>
#include <vector>

#include "sim/kernel/kernel.h"

namespace warploom::analysis {

struct Origin {
  using Axes = std::bitset<3>;

  Axes thread;                 // threadIdx
  Axes block;                  // blockIdx
  bool has_grid_size = false;  // gridDim
  bool is_loaded = false;      // from memory, from another lane or from a call
  bool is_lanes_data = false;  // loaded, and by each lane for itself
  bool is_tangled = false;     // by %, / or the like, so that it does not simply grow with threadIdx
  std::bitset<64> parameters;  // the kernel's own, by position

  void add(const Origin& other);
  bool operator==(const Origin&) const = default;
};

// By register, over all the ways that the kernel can go.
std::vector<Origin> find_origins(const Kernel& kernel);

}  // namespace warploom::analysis
