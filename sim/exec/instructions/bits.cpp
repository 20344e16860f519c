// Logic, shifts and bit fields.
#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Type;

template <typename T>
constexpr uint32_t kBits = 8 * sizeof(T);

// Predicates are masks, so one operation serves all 32 lanes.
template <typename Operation, Formula::Kind kKind>
void logic(Decoder& d) {
  if (d.type() == Type::pred) {
    const Slot a = d.source(1, Type::pred);
    const Slot b = d.source(2, Type::pred);
    const Slot to = d.result(0, Type::pred);
    d.emit([=](Warp& warp) { warp.write_mask(to, Operation{}(warp.mask(a), warp.mask(b))); });
    d.works_on(Type::pred, Type::pred, to, {a, b});
  } else {
    with_bits(d, d.type(), [&]<typename T>(T) { lanewise(d, [](T a, T b) { return T(Operation{}(a, b)); }); });
  }
  d.means(kKind);
}

void invert(Decoder& d) {
  if (d.type() == Type::pred) {
    const Slot a = d.source(1, Type::pred);
    const Slot to = d.result(0, Type::pred);
    d.emit([=](Warp& warp) { warp.write_mask(to, ~warp.mask(a)); });
    d.works_on(Type::pred, Type::pred, to, {a});
  } else {
    with_bits(d, d.type(), [&]<typename T>(T) { lanewise(d, [](T a) { return T(~a); }); });
  }
  d.means(Formula::bit_not);
}

// Unlike in C++, shifting by the width or more is defined: every bit is shifted out.
void shift_left(Decoder& d) {
  with_bits(d, d.type(), [&]<typename T>(T) {
    lanewise(d, [](T a, uint32_t by) { return T(T(a << (by % kBits<T>)) & (T{0} - T(by < kBits<T>))); });
  });
  d.means(Formula::shift_left);
}

void shift_right(Decoder& d) {
  with_integer(d, d.type(), [&]<typename T>(T) {
    lanewise(d, [](T a, uint32_t by) {
      const T shifted = a >> std::min(by, kBits<T> - 1);
      return std::is_signed_v<T> ? shifted : T(shifted & (T{0} - T(by < kBits<T>)));
    });
  });
  d.means(Formula::shift_right);
}

void funnel_shift(Decoder& d) {
  const bool left = d.require_one_of({"r", "l"}) == 1;
  const bool clamps = d.require_one_of({"wrap", "clamp"}) == 1;
  lanewise(d, [=](uint32_t low, uint32_t high, uint32_t by) {
    const uint32_t count = clamps ? std::min(by, 32U) : by % 32;
    return uint32_t((uint64_t{high} << 32 | low) >> (left ? 32 - count : count));
  });
}

// PTX allows positions and lengths up to 255. Of a larger one, the 32-bit instructions read the low byte.
template <typename T>
uint32_t field_number(uint32_t number) {
  return sizeof(T) == 8 ? std::min(number, 0xffU) : number & 0xff;
}

void extract_field(Decoder& d) {
  with_integer(d, d.type(), [&]<typename T>(T) {
    each_lane(d, [](T a, uint32_t position, uint32_t length) -> T {
      position = field_number<T>(position);
      length = field_number<T>(length);
      if (length == 0 || (!std::is_signed_v<T> && position >= kBits<T>)) return 0;
      const auto rest = uint64_t(a >> std::min(position, kBits<T> - 1));
      return std::is_signed_v<T> ? sign_extend(rest, std::min<int>(length, 64)) : low_bits(rest, int(length));
    });
  });
}

void insert_field(Decoder& d) {
  with_bits(d, d.type(), [&]<typename T>(T) {
    each_lane(d, [](T field, T into, uint32_t position, uint32_t length) -> T {
      position = field_number<T>(position);
      if (position >= kBits<T>) return into;
      const uint64_t mask = low_bits(~uint64_t{0}, int(field_number<T>(length))) << position;
      return (into & ~mask) | (uint64_t{field} << position & mask);
    });
  });
}

// The highest bit that differs from the sign.
void find_bit(Decoder& d) {
  const bool gives_shift = d.take("shiftamt");
  with_integer(d, d.type(), [&]<typename T>(T) {
    each_lane(d, [=](T a) {
      const std::make_unsigned_t<T> bits = std::cmp_less(a, 0) ? ~a : a;
      const uint32_t zeros = std::countl_zero(bits);
      return bits == 0 ? ~0U : gives_shift ? zeros : kBits<T> - 1 - zeros;
    });
  });
}

uint32_t nth_set_bit(uint32_t mask, uint32_t base, int32_t offset) {
  if (base >= 32) return ~0U;
  if (offset == 0) return has_lane(mask, int(base)) ? base : ~0U;
  int64_t left = std::abs(int64_t{offset});
  for (uint32_t bit = base; bit < 32; bit += offset > 0 ? 1 : -1) {
    if (has_lane(mask, int(bit)) && --left == 0) return bit;
  }
  return ~0U;
}

void reverse(Decoder& d) {
  with_bits(d, d.type(), [&]<typename T>(T) {
    each_lane(d, [](T a) {
      uint64_t bits = __builtin_bswap64(a);
      bits = (bits & 0x0f0f'0f0f'0f0f'0f0f) << 4 | (bits >> 4 & 0x0f0f'0f0f'0f0f'0f0f);
      bits = (bits & 0x3333'3333'3333'3333) << 2 | (bits >> 2 & 0x3333'3333'3333'3333);
      bits = (bits & 0x5555'5555'5555'5555) << 1 | (bits >> 1 & 0x5555'5555'5555'5555);
      return T(bits >> (64 - kBits<T>));
    });
  });
}

// Each hex digit of the selector picks one of eight bytes, or with its top bit that byte's sign.
void permute(Decoder& d) {
  static constexpr std::array<std::array<uint16_t, 4>, 6> kSelectors{{
      {0x3210, 0x4321, 0x5432, 0x6543},  // f4e
      {0x5670, 0x6701, 0x7012, 0x0123},  // b4e
      {0x0000, 0x1111, 0x2222, 0x3333},  // rc8
      {0x3210, 0x3211, 0x3222, 0x3333},  // ecl
      {0x0000, 0x1110, 0x2210, 0x3210},  // ecr
      {0x1010, 0x3232, 0x1010, 0x3232},  // rc16
  }};
  const int mode = d.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  each_lane(d, [=](uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t selector = mode < 0 ? c : kSelectors[mode][c % 4];
    uint32_t result = 0;
    for (int i = 0; i < 4; ++i) {
      const uint32_t digit = selector >> 4 * i;
      const auto byte = int8_t((uint64_t{b} << 32 | a) >> 8 * (digit & 7));
      result |= uint32_t{uint8_t((digit & 8) ? byte >> 7 : byte)} << 8 * i;
    }
    return result;
  });
}

// The last operand is the truth table of any function of three bits.
uint32_t look_up(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (int row = 0; row < 8; ++row) {
    if (table >> row & 1) result |= ((row & 4) ? a : ~a) & ((row & 2) ? b : ~b) & ((row & 1) ? c : ~c);
  }
  return result;
}

// It may also tell whether the result has any bit set, combined with a predicate.
void look_up_and_test(Decoder& d) {
  const int operation = d.take_one_of({"or", "and"});
  if (operation < 0) {
    each_lane(d, look_up);
    return;
  }
  if (d.items(0).size() != 2) d.unsupported("unsupported.result_count"_id);
  const auto word = [&](size_t position) { return d.source(position, Type::b32); };
  const Slot bits = d.result(d.items(0)[0], Type::b32);
  compute<Loop::scalar>(d, bits, look_up, word(1), word(2), word(3), word(4));
  const auto test = [=](uint32_t value, bool other) {
    return operation == 0 ? value != 0 || other : value != 0 && other;
  };
  compute<Loop::scalar>(d, d.result(d.items(0)[1], Type::pred), test, bits, d.source(5, Type::pred));
}

void extend(Decoder& d) {
  const bool clamps = d.require_one_of({"wrap", "clamp"}) == 1;
  each_lane(d, [=, is_signed = is_signed(d.type())](uint32_t a, uint32_t width) -> uint32_t {
    const int bits = int(clamps ? std::min(width, 32U) : width % 32);
    return bits == 0 ? 0 : is_signed ? sign_extend(a, bits) : low_bits(a, bits);
  });
}

void make_mask(Decoder& d) {
  const bool clamps = d.require_one_of({"wrap", "clamp"}) == 1;
  each_lane(d, [=](uint32_t position, uint32_t width) {
    const auto limit = [=](uint32_t value) { return int(clamps ? std::min(value, 32U) : value % 32); };
    return uint32_t(low_bits(~uint64_t{0}, limit(width)) << limit(position));
  });
}

}  // namespace

const Family& bit_family() {
  static const Family family{
      {Opcode::bit_and, logic<std::bit_and<>, Formula::bit_and>},
      {Opcode::bit_or, logic<std::bit_or<>, Formula::bit_or>},
      {Opcode::bit_xor, logic<std::bit_xor<>, Formula::bit_xor>},
      {Opcode::bit_not, invert},
      {Opcode::cnot,
       [](Decoder& d) { with_bits(d, d.type(), [&]<typename T>(T) { each_lane(d, [](T a) { return T(a == 0); }); }); }},
      {Opcode::lop3, look_up_and_test},
      {Opcode::shl, shift_left},
      {Opcode::shr, shift_right},
      {Opcode::shf, funnel_shift},
      {Opcode::popc,
       [](Decoder& d) {
         with_bits(d, d.type(), [&]<typename T>(T) { lanewise(d, [](T a) { return std::popcount(a); }); });
       }},
      {Opcode::clz,
       [](Decoder& d) {
         with_bits(d, d.type(), [&]<typename T>(T) { each_lane(d, [](T a) { return std::countl_zero(a); }); });
       }},
      {Opcode::bfind, find_bit},
      {Opcode::fns, [](Decoder& d) { each_lane(d, nth_set_bit); }},
      {Opcode::brev, reverse},
      {Opcode::bfe, extract_field},
      {Opcode::bfi, insert_field},
      {Opcode::prmt, permute},
      {Opcode::szext, extend},
      {Opcode::bmsk, make_mask},
  };
  return family;
}

}  // namespace warploom::exec
