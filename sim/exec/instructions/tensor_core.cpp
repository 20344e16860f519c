#include "sim/exec/instructions/tensor_core.h"

#include <algorithm>
#include <utility>

#include "sim/core/vectors.h"
#include "sim/exec/instructions/float_rules.h"

namespace warploom::exec {
namespace {

using ptx::Type;
constexpr size_t kRows = TensorCore::kRows;
constexpr size_t kColumns = TensorCore::kColumns;
constexpr size_t kSums = TensorCore::kSums;
constexpr size_t kDeepestOfFloats = 32;

bool is_eight_bit_float(Type type) { return type == Type::e4m3 || type == Type::e5m2; }

// Floats taken apart: each is its digits × 2 to its exponent. Zeros and what is not finite have exponents so far out
// that those of their products still show it.
template <size_t kCount>
struct Terms {
  static constexpr int kOfZero = -400;
  static constexpr int kNotFinite = 1000;

  std::array<float, kCount> digits;  // below 2
  std::array<int32_t, kCount> exponents;

  // From the element at `shift` in each of the words.
  void take(const uint32_t* words, size_t count, int shift, const FloatFormat& format, size_t first) {
    const int fraction_bits = format.fraction_bits;
    const uint32_t sign = format.sign_bit();
    const uint32_t first_special = format.top == FloatFormat::Top::ieee ? sign - (1U << fraction_bits) : sign - 1;
    const float unit = 1.0F / float(1 << fraction_bits);
    const int bias = format.bias();
    WARPLOOM_LANES_ARE_APART
    for (size_t i = 0; i < count; ++i) {
      const uint32_t bits = words[i] >> shift;
      const auto magnitude = int32_t(bits & (sign - 1));
      const int32_t biased = std::max(magnitude >> fraction_bits, 1);
      const int32_t whole = magnitude - ((biased - 1) << fraction_bits);
      digits[first + i] = float((bits & sign) != 0 ? -whole : whole) * unit;
      exponents[first + i] = magnitude == 0                        ? kOfZero
                             : magnitude >= int32_t(first_special) ? kNotFinite
                                                                   : biased - bias;
    }
  }

  // In which order the elements of a batch come does not matter, so the lowest of every word come first.
  void take_factors(const uint32_t* words, size_t count, Type type, bool normalises) {
    const FloatFormat format = format_of(type);
    for (int part = 0; part < 32 / bits_of(type); ++part)
      take(words, count, (part + 1) * bits_of(type) - format.bits(), format, part * count);
    for (size_t i = 0; normalises && type == Type::e4m3 && i < 4 * count; ++i) {
      const int below = digits[i] == 0 ? 0 : -std::ilogb(digits[i]);
      digits[i] *= float(1 << below);
      exponents[i] -= below;
    }
  }

  // Enough of a value to tell what a sum that is not finite comes to.
  float roughly(size_t i) const {
    if (exponents[i] != kNotFinite) return digits[i];
    return std::abs(digits[i]) == 1 ? digits[i] * INFINITY : NAN;
  }
};

using LeftTerms = Terms<kDeepestOfFloats * kRows>;
using RightTerms = Terms<kDeepestOfFloats * kColumns>;

struct BatchTotals {
  std::array<int32_t, kSums> tops;  // the largest exponent in each
  std::array<double, kSums> values;
};

// A tensor core does not round as IEEE arithmetic would. It lines up a batch of exact products and the running sum on
// the largest exponent, cuts each off some bits after the point, and adds them exactly.
template <size_t kBatch>
void add_batch(const LeftTerms& a, const RightTerms& b, size_t first, const Terms<kSums>& c, BatchTotals& totals) {
  constexpr int kKeptBits = kBatch == kDeepestOfFloats ? 13 : 25;
  constexpr int kLowest = -133;
  for (size_t column = 0; column < kColumns; ++column) {
    WARPLOOM_LANES_ARE_APART
    for (size_t row = 0; row < kRows; ++row) {
      const size_t at = column * kRows + row;
      const auto exponent = [&](size_t k) {
        return a.exponents[(first + k) * kRows + row] + b.exponents[(first + k) * kColumns + column];
      };
      int32_t top = std::max(c.exponents[at], kLowest);
#pragma GCC unroll 32
      for (size_t k = 0; k < kBatch; ++k) top = std::max(top, exponent(k));
      const auto lined_up = [lift = 127 + kKeptBits - top](float digits, int32_t own) {
        return int32_t(digits * std::bit_cast<float>(std::max(own + lift, 0) << 23));
      };
      std::array<int32_t, 2> halves{lined_up(c.digits[at], c.exponents[at]), 0};  // one word could overflow
#pragma GCC unroll 32
      for (size_t k = 0; k < kBatch; ++k) {
        halves[k % 2] +=
            lined_up(a.digits[(first + k) * kRows + row] * b.digits[(first + k) * kColumns + column], exponent(k));
      }
      totals.tops[at] = top;
      totals.values[at] =
          (double(halves[0]) + halves[1]) * std::bit_cast<double>(uint64_t(uint32_t(1023 + top - kKeptBits)) << 52);
    }
  }
}

// A sum in f32 is cut off, not rounded, and a zero has no sign.
uint32_t cut_to_f32(double value, uint32_t kept) {
  const auto nearest = float(value);
  const uint32_t went_up = uint32_t{std::abs(double{nearest}) > std::abs(value)} & uint32_t{std::abs(value) < 0x1p128};
  const uint32_t bits = (std::bit_cast<uint32_t>(nearest) - went_up) & kept;
  return bits << 1 == 0 ? 0 : bits;
}

// Adding a number whose last place is the result's does the rounding, and leaves the result's digits in its lowest.
uint32_t round_to_f16(double value) {
  const auto high = int32_t(std::bit_cast<uint64_t>(value) >> 32);
  const int32_t exponent = std::max((high >> 20 & 0x7ff) - 1023, -14);
  const auto large = std::bit_cast<double>(uint64_t(uint32_t(1023 + 42 + exponent)) << 52);
  const auto digits = uint32_t(std::bit_cast<uint64_t>(std::abs(value) + large));
  const uint32_t magnitude = std::min<uint32_t>(digits + ((exponent + 14) << 10), 0x7c00);
  return magnitude | (high >> 16 & std::min(magnitude, 1U) << 15);
}

void round_totals(const BatchTotals& totals, Type type, uint32_t kept, uint32_t* sums) {
  if (type == Type::f16) {
    for (size_t i = 0; i < kSums; ++i) sums[i] = round_to_f16(totals.values[i]);
  } else {
    for (size_t i = 0; i < kSums; ++i) sums[i] = cut_to_f32(totals.values[i], kept);
  }
}

// Adds the batch that starts at the `first` element along k.
void accumulate(const TensorCore& core, const LeftTerms& a, const RightTerms& b, size_t first, Type type,
                uint32_t* sums) {
  Terms<kSums> c;      // NOLINT(*-member-init): these are filled before they are read
  BatchTotals totals;  // NOLINT(*-member-init)
  c.take(sums, kSums, 0, format_of(type), 0);
  switch (core.batch) {
    case 4: add_batch<4>(a, b, first, c, totals); break;
    case 8: add_batch<8>(a, b, first, c, totals); break;
    case 16: add_batch<16>(a, b, first, c, totals); break;
    default: add_batch<kDeepestOfFloats>(a, b, first, c, totals);
  }
  round_totals(totals, core.d, core.batch == kDeepestOfFloats ? ~0x3ffU : ~0U, sums);

  constexpr int kLargestFinite = LeftTerms::kNotFinite + LeftTerms::kOfZero - 1;
  int32_t highest = 0;
  for (const int32_t top : totals.tops) highest = std::max(highest, top);
  for (size_t i = 0; highest > kLargestFinite && i < kSums; ++i) {
    if (totals.tops[i] <= kLargestFinite) continue;
    float plain = c.roughly(i);
    for (size_t k = first; k < first + core.batch; ++k)
      plain += a.roughly(k * kRows + i % kRows) * b.roughly(k * kColumns + i / kRows);
    sums[i] = format_of(core.d).encode(plain);
  }
}

void multiply_floats(const TensorCore& core, const uint32_t* left, const uint32_t* right, uint32_t* sums, int tiles) {
  LeftTerms a;   // NOLINT(*-member-init): these are filled before they are read
  RightTerms b;  // NOLINT(*-member-init)
  a.take_factors(left, core.words * kRows, core.a, core.widens);
  const size_t depth = core.words * 32 / bits_of(core.a);
  for (int tile = 0; tile < tiles; ++tile, right += TensorCore::kRightWords, sums += kSums) {
    b.take_factors(right, core.words * kColumns, core.b, core.widens);
    // Widened, the low half of each register is multiplied, then the high half, and only then is c added.
    std::array<uint32_t, kSums> addends;  // NOLINT(*-member-init)
    for (size_t i = 0; core.widens && i < kSums; ++i) addends[i] = std::exchange(sums[i], 0);
    for (size_t first = 0; first < depth; first += core.batch)
      accumulate(core, a, b, first, first == 0 ? core.c : core.d, sums);
    const FloatFormat format = format_of(core.d);
    for (size_t i = 0; core.widens && i < kSums; ++i)
      sums[i] = format.encode(sum_for_narrowing(format.decode(sums[i]), format_of(core.c).decode(addends[i])));
  }
}

// The element at `shift` in a word.
int32_t integer_in(uint32_t word, int shift, int bits, bool has_sign) {
  const uint32_t on_top = word << (32 - bits - shift);
  return has_sign ? int32_t(on_top) >> (32 - bits) : int32_t(on_top >> (32 - bits));
}

void add_integer_products(const TensorCore& core, const uint32_t* left, const uint32_t* right, int32_t* products) {
  const int bits = bits_of(core.a);
  for (size_t i = 0; bits == 1 && i < kSums; ++i) {
    const uint32_t x = left[i % kRows];
    const uint32_t y = right[i / kRows];
    products[i] += std::popcount(core.counts_differences ? x ^ y : x & y);
  }
  for (int shift = 0; bits > 1 && shift < 32; shift += bits) {
    std::array<int32_t, kRows> x{};
    for (size_t row = 0; row < kRows; ++row) x[row] = integer_in(left[row], shift, bits, is_signed(core.a));
    for (size_t column = 0; column < kColumns; ++column) {
      const int32_t y = integer_in(right[column], shift, bits, is_signed(core.b));
      for (size_t row = 0; row < kRows; ++row) products[column * kRows + row] += x[row] * y;
    }
  }
}

void multiply_integers(const TensorCore& core, const uint32_t* left, const uint32_t* right, uint32_t* sums, int tiles) {
  for (int tile = 0; tile < tiles; ++tile, right += TensorCore::kRightWords, sums += kSums) {
    std::array<int32_t, kSums> products{};
    for (int word = 0; word < core.words; ++word)
      add_integer_products(core, left + word * kRows, right + word * kColumns, products.data());
    for (size_t i = 0; i < kSums; ++i) {
      const int64_t sum = int64_t{int32_t(sums[i])} + products[i];
      sums[i] = uint32_t(core.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
    }
  }
}

const auto kMultiplyFloats = Vectorised<&multiply_floats>::best();
const auto kMultiplyIntegers = Vectorised<&multiply_integers>::best();

bool is_one_of(Type type, std::initializer_list<Type> types) { return std::ranges::count(types, type) > 0; }

}  // namespace

std::optional<TensorCore> TensorCore::of(const ptx::Instruction& instruction, const ptx::MatrixForm& form) {
  const auto [a, b, c, d] = form.types;
  const int depth = form.is_sparse ? form.k / 2 : form.k;
  TensorCore core{a, b, c, d, depth * bits_of(a) / 32, size_t(depth)};
  core.widens = is_eight_bit_float(a) && !form.is_for_a_warpgroup;
  if (core.widens || (instruction.is(ptx::Opcode::wmma) && a == Type::tf32)) core.batch /= 2;
  core.saturates = instruction.has("satfinite");
  core.counts_differences = instruction.has("xor");

  const auto fits = [&](std::initializer_list<Type> factors, std::initializer_list<Type> sums) {
    return is_one_of(core.a, factors) && is_one_of(core.b, factors) && is_one_of(core.c, sums) &&
           is_one_of(core.d, sums);
  };
  const bool has_types = fits({Type::f16, Type::bf16, Type::tf32, Type::e4m3, Type::e5m2}, {Type::f16, Type::f32}) ||
                         fits({Type::s8, Type::u8, Type::s4, Type::u4, Type::b1}, {Type::s32});
  const bool has_shape = bits_of(a) == bits_of(b) && core.words >= 4 && core.words <= kMostWords && core.batch >= 4;
  return has_types && has_shape ? std::optional(core) : std::nullopt;
}

void TensorCore::multiply(const uint32_t* left, const uint32_t* right, uint32_t* sums, int tiles) const {
  (d == Type::s32 ? kMultiplyIntegers : kMultiplyFloats)(*this, left, right, sums, tiles);
}

}  // namespace warploom::exec
