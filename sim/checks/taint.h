// Which bits of a value are in doubt, and how an instruction passes that on to its results.
#pragma once

#include "sim/checks/doubts.h"
#include "sim/trace/observer.h"

namespace warploom::checks {

struct Taint {
  uint64_t bits = 0;
  DoubtId doubt = 0;
  bool may_be_padding = false;  // unwritten bytes of a struct, which have only been moved about

  explicit operator bool() const { return bits != 0; }
  Taint with(uint64_t other_bits) const { return other_bits == 0 ? Taint() : Taint{other_bits, doubt, may_be_padding}; }
};

Taint merge(Doubts& doubts, const Taint& a, const Taint& b);

// One lane at an instruction that only computes.
struct Computation {
  const ptx::Instruction& instruction;
  const Registers& registers;
  int lane;
  Doubts& doubts;
  const std::function<Taint(const ptx::Operand&)>& taint_of;

  // Of the first operand, or of one item if that is a list.
  Taint result(size_t item) const;
};

}  // namespace warploom::checks
