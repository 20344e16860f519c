// What a kernel's code does with its threads' indices and with each of its inputs.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "app/guess/formulas.h"

namespace warploom::app {

inline std::string special_register(const char* name, int axis) { return std::string("%") + name + '.' + "xyz"[axis]; }

struct Usage {
  // The kernel works on indices below `end`, and each block or thread moves on by `span`.
  struct Guard {
    Polynomial end;  // a number, or a sum of products of scalars
    Term span;       // may hold scalars and "%ntid"
  };
  struct Axis {
    bool has_threads = false;  // it reads threadIdx or blockDim
    bool has_blocks = false;
    bool has_grid_size = false;
    bool strides_by_block = false;
    std::optional<Guard> of_blocks;
    std::optional<Guard> of_threads;  // within one block
    std::optional<Term> span;         // of a block, as its addresses show
    std::string array;                // the first in whose addresses the block has a part
    bool counts_rows = false;         // a scalar multiplies it there
  };
  struct Scalar {
    bool is_an_end = false;        // of a guard
    bool narrows_a_guard = false;  // as `k` does in `i < n - k`
    bool is_added = false;         // to an index
    bool is_compared = false;
    std::array<bool, 3> scales{};  // the index along each axis, in an address
    std::string meets;             // the buffer whose elements it is compared with

    bool is_a_pitch() const { return scales[0] || scales[1] || scales[2]; }
  };
  struct Array {
    bool is_read = false;
    bool is_stored = false;
    bool is_atomic = false;
    bool is_steered = false;        // its addresses depend on data
    bool holds_offsets = false;     // two neighbours bound a loop
    bool scatters = false;          // its elements say where to store, and nothing is read there
    bool tallies = false;           // they say what to add to
    std::set<std::string> indexes;  // the arrays whose addresses depend on its elements
    std::set<int64_t> meets;        // the numbers that its elements are compared with
    std::set<Monomial> pitches;     // the products of scalars in its addresses
    std::array<double, 2> steps{};  // the bytes from one thread to the next along x and y, if that is a number

    bool is_written() const { return is_stored || is_atomic; }
  };

  std::array<Axis, 3> axes;
  std::map<std::string, Scalar> scalars;  // each of the draft's is here
  std::map<std::string, Array> arrays;    // and each of its buffers
  bool has_dynamic_shared = false;

  int rank() const;
};

Usage usage_of(const Kernel& kernel, Draft draft);

}  // namespace warploom::app
