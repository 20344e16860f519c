// How atomics and asynchronous reductions combine a value with what memory holds.
#pragma once

#include "sim/exec/decoder.h"
#include "sim/exec/instructions/float_rules.h"

namespace warploom::exec {

enum class Combination : uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exchange, compare_and_swap };

// The adder in the L2 cache has no subnormal numbers. Shared memory uses the SM's own.
inline float sum_in_l2(float a, float b) { return canonical(flushed(flushed(a) + flushed(b))); }

Combination take_combination(Decoder& decoder);
// All are raw bits. Only compare_and_swap has a replacement.
uint64_t combined(Combination operation, ptx::Type type, ptx::Space space, uint64_t old, uint64_t value,
                  uint64_t replacement = 0);

// What an asynchronous operation does with its bytes: it copies them, or combines them element by element.
struct Delivery {
  std::optional<Combination> operation;
  ptx::Type type = ptx::Type::b32;
  ptx::Space space = ptx::Space::global;
  bool flushes = false;  // subnormal floats, which unlike an atomic it keeps by default

  void operator()(std::byte* to, const std::byte* from, size_t bytes) const;
};

}  // namespace warploom::exec
