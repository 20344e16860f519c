// Integer arithmetic. It wraps round, as the hardware's does (the simulator is built with -fwrapv).
#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/core/bytes.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Type;

template <typename T>
using WideUnsigned =
    std::conditional_t<sizeof(T) == 2, uint32_t, std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>>;
template <typename T>
using WideSigned = std::conditional_t<sizeof(T) == 2, int32_t, std::conditional_t<sizeof(T) == 4, int64_t, __int128_t>>;
template <typename T>
using Wide = std::conditional_t<std::is_signed_v<T>, WideSigned<T>, WideUnsigned<T>>;

template <typename T>
T high_product(T a, T b) {
  return T(Wide<T>{a} * b >> (8 * sizeof(T)));
}

int32_t saturated(int64_t value) { return int32_t(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX)); }

bool is_pair(Type type) { return type == Type::u16x2 || type == Type::s16x2; }

// Applies an operation to each half of a .u16x2 or .s16x2.
template <typename Operation>
void on_pairs(Decoder& d, Operation operation) {
  const auto half = [is_signed = d.type() == Type::s16x2](uint32_t word, int shift) {
    return is_signed ? int32_t{int16_t(word >> shift)} : int32_t{uint16_t(word >> shift)};
  };
  each_lane(d, [=](uint32_t a, uint32_t b) {
    return uint16_t(operation(half(a, 0), half(b, 0))) | uint32_t(operation(half(a, 16), half(b, 16))) << 16;
  });
}

// result = a ± b ± carry, which chains words into longer numbers. On the GPU the flag after a
// subtraction is the carry of a + ~b + 1, which is the opposite of a borrow.
void with_carry(Decoder& d, Slot a, Slot b, bool subtracts, bool reads_carry, bool writes_carry) {
  const Slot flag = d.carry_flag();
  const Slot to = d.result(0, d.type());
  const int bits = 8 * bytes_of(d.type());
  d.emit([=](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const uint64_t carry = reads_carry ? warp.get(flag, lane) : uint64_t{subtracts};
      const __uint128_t sum =
          __uint128_t{warp.get(a, lane)} + low_bits(subtracts ? ~warp.get(b, lane) : warp.get(b, lane), bits) + carry;
      warp.set(to, lane, uint64_t(sum));
      if (writes_carry) warp.set(flag, lane, uint64_t(sum >> bits));
    }
  });
}

template <bool kSubtracts>
void add_or_subtract(Decoder& d) {
  const bool reads_carry = d.instruction().is(Opcode::addc) || d.instruction().is(Opcode::subc);
  const bool writes_carry = d.take("cc");
  if (reads_carry || writes_carry) {
    with_carry(d, d.source(1, d.type()), d.source(2, d.type()), kSubtracts, reads_carry, writes_carry);
  } else if (is_pair(d.type())) {
    on_pairs(d, [](int a, int b) { return kSubtracts ? a - b : a + b; });
  } else if (d.type() == Type::s32 && d.take("sat")) {
    each_lane(d, [](int32_t a, int32_t b) { return saturated(kSubtracts ? int64_t{a} - b : int64_t{a} + b); });
  } else {
    with_bits(d, d.type(), [&]<typename T>(T) { lanewise(d, [](T a, T b) { return T(kSubtracts ? a - b : a + b); }); });
    d.means(kSubtracts ? Formula::subtract : Formula::add);
  }
}

enum Part : uint8_t { low, high, wide };

void multiply_into(Decoder& d, Slot to, Part part) {
  const Slot left = d.source(1, d.type());
  const Slot right = d.source(2, d.type());
  if (part == low) {
    with_bits(d, d.type(), [&]<typename T>(T) { compute(d, to, [](T a, T b) { return T(a * b); }, left, right); });
    return d.means(Formula::multiply);
  }
  with_integer(d, d.type(), [&]<typename T>(T) {
    if (part == high) {
      compute(d, to, [](T a, T b) { return high_product(a, b); }, left, right);
    } else if constexpr (sizeof(T) < 8) {
      compute(d, to, [](T a, T b) { return Wide<T>(Wide<T>{a} * b); }, left, right);
      d.means(Formula::multiply);
    } else {
      d.unsupported();
    }
  });
}

Type product_type(const Decoder& d, Part part) {
  return part == wide && bytes_of(d.type()) < 8 ? Type(int(d.type()) + 1) : d.type();
}

void multiply(Decoder& d) {
  const auto part = Part(d.require_one_of({"lo", "hi", "wide"}));
  multiply_into(d, d.result(0, product_type(d, part)), part);
}

void multiply_add(Decoder& d) {
  const auto part = Part(d.require_one_of({"lo", "hi", "wide"}));
  const bool reads_carry = d.instruction().is(Opcode::madc);
  const bool writes_carry = d.take("cc");
  if (part == low && !reads_carry && !writes_carry) {
    with_bits(d, d.type(), [&]<typename T>(T) { lanewise(d, [](T a, T b, T c) { return T(a * b + c); }); });
    return d.means(Formula::multiply_add);
  }
  const Type type = product_type(d, part);
  const Slot product = d.layout().temporary(lane_bytes_of(type));
  multiply_into(d, product, part);
  const Slot addend = d.source(3, type);
  if (reads_carry || writes_carry) {
    with_carry(d, product, addend, false, reads_carry, writes_carry);
  } else if (type == Type::s32 && d.take("sat")) {
    compute<Loop::scalar>(
        d, d.result(0, type), [](int32_t a, int32_t b) { return saturated(int64_t{a} + b); }, product, addend);
  } else {
    with_bits(d, type, [&]<typename T>(T) {
      compute(d, d.result(0, type), [](T a, T b) { return T(a + b); }, product, addend);
    });
    d.means(Formula::add);
  }
}

void multiply_24(Decoder& d) {
  const int shift = d.require_one_of({"lo", "hi"}) * 16;
  const bool saturates = d.take("sat");
  const auto product = [=, is_signed = is_signed(d.type())](uint32_t a, uint32_t b) {
    return int32_t((is_signed ? sign_extend(a, 24) * sign_extend(b, 24) : int64_t(low_bits(a, 24) * low_bits(b, 24))) >>
                   shift);
  };
  if (d.instruction().is(Opcode::mul24)) {
    each_lane(d, product);
  } else {
    each_lane(d, [=](uint32_t a, uint32_t b, int32_t c) {
      return saturates ? saturated(int64_t{product(a, b)} + c) : product(a, b) + c;
    });
  }
}

// PTX leaves division by zero open. These are the H100's answers.
template <bool kRemainder>
void divide(Decoder& d) {
  with_integer(d, d.type(), [&]<typename T>(T) {
    if constexpr (sizeof(T) == 4) {
      // Doubles go in vectors, and hold the quotient of two words well enough.
      lanewise(d, [](T a, T b) -> T {
        constexpr double kRounder = 0x1.8p52;  // a sum with it has the nearest whole number in its last bits
        const double quotient = double(a) / double(b + T(b == 0));
        const double shifted = quotient + kRounder;
        const T excess = T(std::abs(shifted - kRounder) > std::abs(quotient)) * (1 - 2 * T(quotient < 0));
        const T whole = T(std::bit_cast<uint64_t>(shifted)) - excess;
        return T(kRemainder ? a - whole * b : whole) | (T{0} - T(b == 0));
      });
    } else {
      each_lane(d, [](T a, T b) -> T {
        if (b == 0) return T(-1);
        if (std::is_signed_v<T> && b == T(-1)) return kRemainder ? 0 : T(0 - a);
        return kRemainder ? a % b : a / b;
      });
    }
  });
}

template <bool kMax>
void extreme(Decoder& d) {
  const bool relu = d.take("relu");
  const auto pick = [](auto a, auto b) { return kMax ? std::max(a, b) : std::min(a, b); };
  if (is_pair(d.type())) {
    on_pairs(d, [=](int a, int b) { return relu ? std::max(pick(a, b), 0) : pick(a, b); });
  } else if (relu) {
    each_lane(d, [=](int32_t a, int32_t b) { return std::max(pick(a, b), 0); });
  } else {
    with_integer(d, d.type(), [&]<typename T>(T) { lanewise(d, [=](T a, T b) -> T { return pick(a, b); }); });
    d.means(kMax ? Formula::maximum : Formula::minimum);
  }
}

void negate(Decoder& d) {
  with_bits(d, d.type(), [&]<typename T>(T) { lanewise(d, [](T a) { return T(0 - a); }); });
  d.means(Formula::negate);
}

// dp4a multiplies four bytes by four bytes, and dp2a two halves by two bytes.
void dot_product(Decoder& d) {
  const int terms = d.instruction().is(Opcode::dp4a) ? 4 : 2;
  const int first_byte = terms == 2 ? 2 * d.require_one_of({"lo", "hi"}) : 0;
  const auto field = [](uint32_t word, int index, int bits, bool is_signed) {
    return is_signed ? sign_extend(word >> index * bits, bits) : int64_t(low_bits(word >> index * bits, bits));
  };
  each_lane(d,
            [=, a_signed = is_signed(d.type(0)), b_signed = is_signed(d.type(1))](uint32_t a, uint32_t b, uint32_t c) {
              for (int i = 0; i < terms; ++i)
                c += field(a, i, 32 / terms, a_signed) * field(b, first_byte + i, 8, b_signed);
              return c;
            });
}

}  // namespace

const Family& integer_family() {
  static const Family family{
      {Opcode::add, add_or_subtract<false>},
      {Opcode::addc, add_or_subtract<false>},
      {Opcode::sub, add_or_subtract<true>},
      {Opcode::subc, add_or_subtract<true>},
      {Opcode::mul, multiply},
      {Opcode::mad, multiply_add},
      {Opcode::madc, multiply_add},
      {Opcode::mul24, multiply_24},
      {Opcode::mad24, multiply_24},
      {Opcode::div, divide<false>},
      {Opcode::rem, divide<true>},
      {Opcode::min, extreme<false>},
      {Opcode::max, extreme<true>},
      {Opcode::dp4a, dot_product},
      {Opcode::dp2a, dot_product},
      {Opcode::neg, negate},
      {Opcode::abs,
       [](Decoder& d) {
         with_bits(d, d.type(),
                   [&]<typename T>(T) { lanewise(d, [](std::make_signed_t<T> a) { return T(a < 0 ? 0 - a : a); }); });
       }},
      {Opcode::sad,
       [](Decoder& d) {
         with_integer(d, d.type(), [&]<typename T>(T) {
           each_lane(d, [](T a, T b, T c) { return T(c + (a < b ? b - a : a - b)); });
         });
       }},
  };
  return family;
}

}  // namespace warploom::exec
