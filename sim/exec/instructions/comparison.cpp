// Comparisons, and selection by their results.
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Type;

unsigned take_comparison(Decoder& d) {
  constexpr std::array<unsigned, 6> kOrdered{equal, less | greater, less, less | equal, greater, greater | equal};
  if (const int plain = d.take_one_of({"eq", "ne", "lt", "le", "gt", "ge"}); plain >= 0) return kOrdered[plain];
  if (const int without_sign = d.take_one_of({"lo", "ls", "hi", "hs"}); without_sign >= 0)
    return kOrdered[2 + without_sign];
  if (const int or_nan = d.take_one_of({"equ", "neu", "ltu", "leu", "gtu", "geu"}); or_nan >= 0)
    return kOrdered[or_nan] | unordered;
  return d.require_one_of({"num", "nan"}) == 0 ? less | equal | greater : unordered;
}

template <typename T>
bool relate(T a, T b, unsigned accepted) {
  return ((a < b ? less : a == b ? equal : a > b ? greater : unordered) & accepted) != 0;
}

// Every integer comparison is < or ==, with its operands swapped or its result inverted.
template <typename T>
void compare_integers(Decoder& d, Slot to, Slot left, Slot right, unsigned accepted) {
  const bool inverts = std::popcount(accepted) == 2;
  const unsigned relation = inverts ? accepted ^ (less | equal | greater) : accepted;
  if (relation == greater) std::swap(left, right);
  if (relation == equal) {
    compute(d, to, [=](T a, T b) { return (a == b) != inverts; }, left, right);
  } else {
    compute(d, to, [=](T a, T b) { return (a < b) != inverts; }, left, right);
  }
  const unsigned tested = relation == equal ? equal : less;
  d.means(Formula::compare, inverts ? tested ^ (less | equal | greater) : tested);
}

// Compares operands 1 and 2, or the chosen half of each.
void compare(Decoder& d, Slot to, Type type, unsigned accepted, bool flushes, int half) {
  const Slot left = d.source(1, type);
  const Slot right = d.source(2, type);
  if (is_half(type)) {
    const auto value = [=, format = format_of(type)](uint32_t word) {
      const auto bits = uint16_t(word >> 16 * half);
      return format.decode(flushes ? flushed(format, bits) : bits);
    };
    compute<Loop::scalar>(
        d, to, [=](uint32_t a, uint32_t b) { return relate(value(a), value(b), accepted); }, left, right);
  } else if (is_integer(type)) {
    with_integer(d, type, [&]<typename T>(T) { compare_integers<T>(d, to, left, right, accepted & ~unordered); });
  } else if (flushes && type == Type::f32) {
    compute(d, to, [=](float a, float b) { return relate(flushed(a), flushed(b), accepted); }, left, right);
    d.means(Formula::compare, accepted);
  } else {
    with_float(d, type,
               [&]<typename T>(T) { compute(d, to, [=](T a, T b) { return relate(a, b, accepted); }, left, right); });
    d.means(Formula::compare, accepted);
  }
}

// The comparison's two results, each combined with operand 3 if there is one: for a pair type one
// for each half, and otherwise the comparison and its opposite.
std::array<Slot, 2> compare_both_ways(Decoder& d, Type type) {
  const unsigned accepted = take_comparison(d);
  const bool flushes = d.take("ftz");
  const std::array to{d.layout().temporary(0), d.layout().temporary(0)};
  compare(d, to[0], type, accepted, flushes, 0);
  if (values_in(type) == 2) {
    compare(d, to[1], type, accepted, flushes, 1);
  } else {
    d.emit([=](Warp& warp) { warp.mask(to[1]) = ~warp.mask(to[0]); });
  }
  if (const int operation = d.take_one_of({"and", "or", "xor"}); operation >= 0) {
    d.emit([=, other = d.source(3, Type::pred)](Warp& warp) {
      const LaneMask c = warp.mask(other);
      for (const Slot slot : to)
        warp.mask(slot) = std::array{warp.mask(slot) & c, warp.mask(slot) | c, warp.mask(slot) ^ c}[operation];
    });
  }
  return to;
}

void set_predicate(Decoder& d) {
  if (d.items(0).size() == 1 && d.operand_count() == 3) {
    const unsigned accepted = take_comparison(d);
    compare(d, d.result(0, Type::pred), d.type(), accepted, d.take("ftz"), 0);
    return;
  }
  const std::array outcomes = compare_both_ways(d, d.type());
  const std::vector<Slot> to = d.results(0, Type::pred);
  for (size_t i = 0; i < std::min(to.size(), outcomes.size()); ++i) copy(d, to[i], outcomes[i]);
}

// True is all ones in an integer, and 1.0 in a float.
void set_value(Decoder& d) {
  const Type type = d.type(0);
  const bool is_pair = values_in(d.type(1)) == 2;
  const std::array outcomes = compare_both_ways(d, d.type(1));
  const uint32_t truth = is_integer(type) ? (is_pair ? 0xffff : ~0U) : format_of(type).encode(1);
  const auto choose = [=](bool low, bool high) { return (low ? truth : 0) | (is_pair && high ? truth << 16 : 0); };
  compute<Loop::scalar>(d, d.result(0, type), choose, outcomes[0], outcomes[1]);
}

void select_by(Decoder& d, Slot condition) {
  const Slot yes = d.source(1, d.type());
  const Slot no = d.source(2, d.type());
  const Slot to = d.result(0, d.type());
  with_bits(d, d.type(), [&]<typename T>(T) {
    using Word = WordFor<T>;
    compute(d, to, [](Word a, Word b, bool c) { return b ^ ((a ^ b) & (0 - Word{c})); }, yes, no, condition);
  });
  d.means(Formula::select);
}

void select_by_sign(Decoder& d) {
  const Slot condition = d.layout().temporary(0);
  const Slot value = d.source(3, d.type(1));
  if (d.type(1) == Type::f32) {
    compute<Loop::scalar>(
        d, condition, [flushes = d.take("ftz")](float c) { return (flushes ? flushed(c) : c) >= 0; }, value);
  } else {
    compute<Loop::scalar>(d, condition, [](int32_t c) { return c >= 0; }, value);
  }
  select_by(d, condition);
}

}  // namespace

const Family& comparison_family() {
  static const Family family{
      {Opcode::setp, set_predicate},
      {Opcode::set, set_value},
      {Opcode::selp, [](Decoder& d) { select_by(d, d.source(3, Type::pred)); }},
      {Opcode::slct, select_by_sign},
  };
  return family;
}

}  // namespace warploom::exec
