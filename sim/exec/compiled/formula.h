// What one of the interpreter's operations works out, in terms that can be compiled. Only the commonest have one.
#pragma once

#include <array>
#include <span>

#include "sim/exec/slot.h"
#include "sim/ptx/types.h"

namespace warploom::exec {

// Two values relate in exactly one of four ways, and a comparison is the set of ways that it accepts.
enum Relation : uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

struct Formula {
  enum Kind : uint8_t {
    unknown,
    copy,
    load,
    convert,
    high_half,
    join_halves,  // low, high
    add,
    subtract,
    multiply,
    multiply_add,
    divide,  // the first by the last
    negate,
    absolute,
    minimum,
    maximum,
    bit_and,
    bit_or,
    bit_xor,
    bit_not,
    shift_left,
    shift_right,
    compare,
    select,  // yes, no, condition
  };
  enum Signs : uint8_t { negates_product = 1, negates_addend = 2 };

  int op = 0;        // its place in the segment. A load of a vector has a formula for each element
  int last_use = 0;  // the instruction after which nothing needs its result
  ptx::Type result_type = ptx::Type::u32;
  ptx::Type source_type = ptx::Type::u32;  // of the first
  Slot to;
  std::array<Slot, 3> from{};
  uint8_t source_count = 0;
  Kind kind = unknown;
  uint8_t detail = 0;    // the relations that a comparison accepts, or a multiply_add's signs
  bool flushes = false;  // .ftz

  int site = 0;        // of a load
  int batch = 0;       // the same, once it is in a stretch
  int32_t offset = 0;  // the same, in bytes from the batch's first site

  std::span<const Slot> sources() const { return {from.data(), source_count}; }
  bool has_floats() const { return is_float(result_type) || is_float(source_type); }
  static bool is_float(ptx::Type type) { return type == ptx::Type::f32 || type == ptx::Type::f64; }
};

}  // namespace warploom::exec
