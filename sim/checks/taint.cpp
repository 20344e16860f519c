#include "sim/checks/taint.h"

namespace warploom::checks {
namespace {

using ptx::Opcode;

constexpr uint64_t kEveryBit = ~uint64_t{0};

int bits_in(ptx::Type type) { return type == ptx::Type::pred ? 1 : std::min(8 * bytes_of(type), 64); }

// The rules. Those that move bits about move their doubt with them, and all others spread it over the whole result.
class Rules {
 public:
  explicit Rules(const Computation& it)
      : it_(it), operands_(it.instruction.operands), type_(it.instruction.types.back()), width_(bits_in(type_)) {}

  std::optional<Taint> exactly(size_t item) const {
    switch (it_.instruction.opcode) {
      case Opcode::mov: return move(item);
      case Opcode::bit_not: return in(1);
      case Opcode::bit_xor: return both(in(1), in(2));
      case Opcode::bit_and: return both(unless_decided(1, 2, 0), unless_decided(2, 1, 0));
      case Opcode::bit_or: return both(unless_decided(1, 2, kEveryBit), unless_decided(2, 1, kEveryBit));
      case Opcode::selp: return in(3) ? std::nullopt : std::optional(in(value(3) != 0 ? 1 : 2));
      case Opcode::cvt: return resize();
      case Opcode::shl:
      case Opcode::shr: return shift();
      case Opcode::bfe: return extract();
      case Opcode::bfi: return insert();
      case Opcode::prmt: return permute();
      case Opcode::add:
      case Opcode::sub: return carry(both(in(1), in(2)));
      case Opcode::mul: return is_times_zero() ? std::optional(Taint()) : std::nullopt;
      case Opcode::mad: return is_times_zero() ? carry(in(3)) : std::nullopt;
      default: return std::nullopt;
    }
  }

 private:
  Taint in(size_t position) const { return position < operands_.size() ? it_.taint_of(operands_[position]) : Taint(); }
  Taint both(const Taint& a, const Taint& b) const { return merge(it_.doubts, a, b); }

  uint64_t value(size_t position) const {
    if (position >= operands_.size()) return 0;
    return it_.registers.value_of(operands_[position], it_.lane) ^ uint64_t(operands_[position].negated);
  }

  bool is_known(size_t position) const {
    return position < operands_.size() && !in(position) &&
           (operands_[position].is(ptx::Operand::Kind::reg) || operands_[position].is(ptx::Operand::Kind::integer));
  }

  static Taint extended(const Taint& taint, int bits, bool has_sign) {
    return taint.with(has_sign && bits > 0 ? sign_extend(taint.bits, bits) : low_bits(taint.bits, bits));
  }

  // `{a, b}` on either side is the halves or quarters of the other.
  Taint move(size_t item) const {
    if (operands_.size() < 2) return {};
    if (const int parts = int(operands_[0].items.size()); parts > 0) {
      const int bits = 8 * bytes_of(type_) / parts;
      return in(1).with(bits >= 64 ? in(1).bits : low_bits(in(1).bits >> item * bits % 64, bits));
    }
    Taint whole = in(1);
    for (size_t i = 0; i < operands_[1].items.size(); ++i) {
      const Taint part = it_.taint_of(operands_[1].items[i]);
      whole = both(whole, part.with(part.bits << i * width_ / operands_[1].items.size()));
    }
    return whole;
  }

  // A sure 0 decides an `and`, and a sure 1 an `or`.
  Taint unless_decided(size_t position, size_t other, uint64_t deciding) const {
    return in(position).with(in(position).bits & ((value(other) ^ deciding) | in(other).bits));
  }

  std::optional<Taint> resize() const {
    const ptx::Type to = it_.instruction.types.front();
    if (!is_integer(type_) || !is_integer(to) || !it_.instruction.modifiers.empty()) return std::nullopt;
    return extended(extended(in(1), width_, is_signed(type_)), bits_in(to), is_signed(to));
  }

  std::optional<Taint> shift() const {
    if (!is_known(2)) return std::nullopt;
    const auto distance = int(std::min<uint64_t>(value(2), 64));
    if (it_.instruction.is(Opcode::shl)) return in(1).with(distance == 64 ? 0 : in(1).bits << distance);
    if (is_signed(type_)) return in(1).with(sign_extend(in(1).bits, width_) >> std::min(distance, 63));
    return in(1).with(distance == 64 ? 0 : low_bits(in(1).bits, width_) >> distance);
  }

  std::optional<Taint> extract() const {
    if (!is_known(2) || !is_known(3) || value(2) >= 64 || value(3) > 64) return std::nullopt;
    return extended(in(1).with(in(1).bits >> value(2)), int(value(3)), is_signed(type_));
  }

  std::optional<Taint> insert() const {
    if (!is_known(3) || !is_known(4) || value(3) >= 64 || value(4) > 64) return std::nullopt;
    const uint64_t field = low_bits(kEveryBit, int(value(4))) << value(3);
    return both(in(1).with(in(1).bits << value(3) & field), in(2).with(in(2).bits & ~field));
  }

  std::optional<Taint> permute() const {
    if (!is_known(3) || !it_.instruction.modifiers.empty()) return std::nullopt;
    Taint whole;
    for (int byte = 0; byte < 4; ++byte) {
      const uint64_t selector = value(3) >> 4 * byte;
      const Taint from = in((selector & 4) != 0 ? 2 : 1);
      const uint64_t bits = from.bits >> 8 * (selector & 3) & 0xff;
      whole = both(whole, from.with(((selector & 8) != 0 ? (bits >> 7) * 0xff : bits) << 8 * byte));
    }
    return whole;
  }

  // An integer's low bits do not depend on its high ones.
  std::optional<Taint> carry(const Taint& taint) const {
    if (!is_integer(type_) || it_.instruction.has("sat")) return std::nullopt;
    return Taint{taint.bits | (0 - taint.bits), taint.doubt};
  }

  // This does not hold for floats, since what was left in memory may be infinite or not a number.
  bool is_times_zero() const {
    return is_integer(type_) && ((is_known(1) && value(1) == 0) || (is_known(2) && value(2) == 0));
  }

  const Computation& it_;
  const std::vector<ptx::Operand>& operands_;
  ptx::Type type_;
  int width_;
};

}  // namespace

Taint merge(Doubts& doubts, const Taint& a, const Taint& b) {
  if (!a || !b) return a ? a : b;
  return {a.bits | b.bits, doubts.merge(a.doubt, b.doubt), a.may_be_padding && b.may_be_padding};
}

Taint Computation::result(size_t item) const {
  if (const std::optional<Taint> exact = instruction.types.empty() ? std::nullopt : Rules(*this).exactly(item))
    return *exact;
  Taint any;
  for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1))
    operand.for_each([&](const ptx::Operand& part) { any = merge(doubts, any, taint_of(part)); });
  return any ? Taint{kEveryBit, any.doubt} : Taint();
}

}  // namespace warploom::checks
