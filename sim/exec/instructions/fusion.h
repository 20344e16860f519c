// Where ptxas fused a multiplication with a later instruction, the product must not be rounded on its way there.
// So the mul keeps its factors, and the other starts from those.
#pragma once

#include "sim/exec/lanewise.h"

namespace warploom::exec {

inline void keep_factors(Decoder& d, Slot a, Slot b) {
  if (const auto* factors = d.kept_factors(d.index())) {
    copy(d, (*factors)[0], a);
    copy(d, (*factors)[1], b);
  }
}

// product_sign × a × b, and other_sign × other.
struct FusedOperands {
  Slot a;
  Slot b;
  Slot other;
  float product_sign;
  float other_sign;
};

inline std::optional<FusedOperands> fused_operands(Decoder& d) {
  const Fusion& fusion = d.kernel().lowering[d.index()].fusion;
  const auto* factors = d.kept_factors(fusion.multiply);
  if (factors == nullptr) return std::nullopt;
  const auto sign_of = [&](int operand) { return operand == 2 && d.instruction().is(Opcode::sub) ? -1.0F : 1.0F; };
  const int other = 3 - fusion.operand;
  return FusedOperands{(*factors)[0], (*factors)[1], d.source(other, d.type()),
                       fusion.negates ? -sign_of(fusion.operand) : sign_of(fusion.operand), sign_of(other)};
}

}  // namespace warploom::exec
