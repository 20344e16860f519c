// Moves, and conversions between types and between address spaces.
#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/core/rounding.h"
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/instructions/halves.h"
#include "sim/exec/lanewise.h"
#include "sim/kernel/lost_extension.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;

Type bits_type(int bytes) { return Type(int(Type::b8) + std::countr_zero(unsigned(bytes))); }

// %tid and its like are vectors of four.
std::vector<ptx::Operand> parts_of_source(const Decoder& d) {
  const ptx::Operand& whole = d.operand(1);
  if (!whole.is(ptx::Operand::Kind::special) || d.instruction().vector_length() != 4)
    return {d.items(1).begin(), d.items(1).end()};
  std::vector<ptx::Operand> parts;
  for (const char* axis : {".x", ".y", ".z", ".w"}) parts.push_back({.kind = whole.kind, .name = whole.name + axis});
  return parts;
}

// All parts are read before any is written, since a vector may be moved onto itself.
void move_parts(Decoder& d, const std::vector<ptx::Operand>& parts, Type type) {
  std::vector<Slot> held;
  for (const ptx::Operand& part : parts)
    copy(d, held.emplace_back(d.layout().temporary(lane_bytes_of(type))), d.source(part, type));
  for (size_t i = 0; i < held.size(); ++i) copy(d, d.result(d.items(0)[i], type), held[i]);
}

// Most packing is of two halves, as in the mathematics of doubles, and gets vector code.
template <typename Whole>
void move_halves(Decoder& d, const std::vector<Slot>& from, const std::vector<Slot>& to) {
  constexpr int kHalf = 4 * sizeof(Whole);
  if (to.size() == 1) {
    compute(
        d, to[0], [](uint32_t low, uint32_t high) { return Whole(Whole{high} << kHalf | low_bits(low, kHalf)); },
        from[0], from[1]);
    if (kHalf == 32) d.means(Formula::join_halves);
    return;
  }
  // The whole may share its register with the first half.
  const Slot whole = d.layout().temporary(sizeof(Whole));
  copy(d, whole, from[0]);
  for (const int half : {0, 1}) {
    compute(d, to[half], [=](Whole a) { return uint32_t(low_bits(a >> half * kHalf, kHalf)); }, whole);
    if (kHalf == 32) d.means(half == 0 ? Formula::convert : Formula::high_half);
  }
}

void repack(Decoder& d, Type from_type, Type to_type) {
  const std::vector<Slot> from = d.sources(1, from_type);
  const std::vector<Slot> to = d.results(0, to_type);
  const Type whole = std::max(from_type, to_type);
  if (from.size() + to.size() == 3 && whole >= Type::b32) {
    whole == Type::b32 ? move_halves<uint32_t>(d, from, to) : move_halves<uint64_t>(d, from, to);
    return;
  }
  d.emit([=, from_bits = bits_of(from_type), to_bits = bits_of(to_type)](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      __uint128_t value = 0;
      for (size_t i = from.size(); i-- > 0;) value = value << from_bits | low_bits(warp.get(from[i], lane), from_bits);
      for (const Slot slot : to)
        warp.set(slot, lane, low_bits(uint64_t(std::exchange(value, value >> to_bits)), to_bits));
    }
  });
}

// mov also packs a list of narrow values into one register, or unpacks one.
void move(Decoder& d) {
  d.ignore({"v2", "v4"});
  const std::vector<ptx::Operand> parts = parts_of_source(d);
  const size_t results = d.items(0).size();
  if (parts.size() == 1 && results == 1) {
    d.assign(d.items(0)[0], d.type(), d.source(parts[0], d.type()));
    return;
  }
  const size_t bytes = bytes_of(d.type()) * d.instruction().vector_length();
  const auto divides = [&](size_t count) { return bytes % count == 0 && bytes / count <= 8; };
  if (!divides(parts.size()) || !divides(results) || (bytes > 16 && parts.size() != results))
    d.unsupported("unsupported.part_count"_id);
  const Type from_type = bits_type(int(bytes / parts.size()));
  const Type to_type = bits_type(int(bytes / results));
  if (parts.size() == results) {
    move_parts(d, parts, d.type() == Type::b128 || d.instruction().vector_length() == 1 ? to_type : d.type());
    return;
  }
  repack(d, from_type, to_type);
}

void convert_address(Decoder& d) {
  const Space space = d.instruction().space();
  const uint64_t window = space == Space::shared ? kSharedWindow : space == Space::local ? kLocalWindow : 0;
  const uint64_t shift = d.take("to") ? 0 - window : window;
  if (bytes_of(d.type()) != 8) d.unsupported();
  if (shift == 0) return d.assign(d.operand(0), Type::u64, d.source(1, Type::u64));
  const Slot address = d.source(1, Type::u64);
  compute(
      d, d.result(0, Type::u64), [](uint64_t a, uint64_t b) { return a + b; }, address, d.layout().constant(shift, 8));
  d.means(Formula::add);
}

void is_in_space(Decoder& d) {
  const bool takes_peers = d.kernel().module->spelling(d.index()).ends_with("cluster");
  d.emit(
      [=, wanted = d.instruction().space(), from = d.source(1, Type::u64), to = d.result(0, Type::pred)](Warp& warp) {
        for (const int lane : LanesOf(warp.active)) {
          const uint64_t address = warp.get(from, lane);
          const Allocation* allocation = warp.context->state.device.near(address);
          Space space =
              allocation != nullptr && allocation->region.space == Space::constant ? Space::constant : Space::global;
          if (address - kSharedWindow < kWindowBytes) space = Space::shared;
          if (address - kLocalWindow < kWindowBytes) space = Space::local;
          const bool is_peers = space == Space::shared && warp.context->state.program.peer_in(address) != Area::kOwn;
          warp.set(to, lane, space == wanted && (takes_peers || !is_peers));
        }
      });
}

// Any integer type's range fits in 128 bits.
struct IntegerType {
  int bits;
  bool has_sign;

  explicit IntegerType(Type type) : bits(bits_of(type)), has_sign(is_signed(type)) {}
  __int128_t read(uint64_t word) const { return has_sign ? __int128_t{sign_extend(word, bits)} : low_bits(word, bits); }
  __int128_t lowest() const { return has_sign ? -(__int128_t{1} << (bits - 1)) : 0; }
  __int128_t highest() const { return (__int128_t{1} << (has_sign ? bits - 1 : bits)) - 1; }
  __int128_t clamp(__int128_t value) const { return std::clamp(value, lowest(), highest()); }
};

struct Conversion {
  Type to;
  Type from;
  Rounding rounding = Rounding::nearest_even;
  std::optional<Rounding> to_whole;  // .rni and its like
  bool flushes = false;
  bool saturates = false;
  bool stays_finite = false;
  bool relu = false;

  bool is_plain() const { return rounding == Rounding::nearest_even && !flushes && !saturates && !to_whole; }

  double read_float(uint64_t word) const {
    if (from == Type::f64) return std::bit_cast<double>(word);
    if (from == Type::f32) return flushes ? flushed(from_word<float>(word)) : from_word<float>(word);
    return format_of(from).decode(uint32_t(word));
  }

  // An integer too long for a double is cut so that one more rounding still gives the right result.
  double read_integer(uint64_t word) const {
    const __int128_t value = IntegerType(from).read(word);
    const auto high = double(int64_t(value >> 32)) * 0x1p32;
    const auto low = double(uint32_t(value));
    if (to != Type::f64) return sum_for_narrowing(high, low);
    return rounding == Rounding::nearest_even ? high + low : Unrounded::sum(high, low).rounded(rounding);
  }

  // Out of range gives the nearest end of it. NaN gives 0, or the top bit when a 64-bit type takes part.
  uint64_t write_integer(double value) const {
    const IntegerType range(to);
    if (std::isnan(value))
      return from == Type::f64 || range.bits == 64 ? range.read(uint64_t{1} << (range.bits - 1)) : 0;
    return uint64_t(range.clamp(__int128_t(std::clamp(value, -0x1p65, 0x1p65))));
  }

  uint64_t write_float(double value) const {
    if (saturates) value = clamped_to_unit(value);
    if (relu && value <= 0) value = 0;
    if (to == Type::f64) return std::bit_cast<uint64_t>(value);
    const uint32_t bits = format_of(to).encode(value, rounding, stays_finite);
    return to == Type::tf32 ? bits << 13 : to == Type::f32 && flushes ? flushed(kF32, bits) : bits;
  }

  // Conversions to and from doubles keep a NaN's sign and the top of its payload. So do those that only shift or mask.
  std::optional<uint64_t> kept_nan(uint64_t word) const {
    if (saturates || is_integer(to)) return std::nullopt;
    if (from == Type::bf16 && to == Type::f32 && !flushes) return word << 16;
    if (to == Type::tf32 && rounding == Rounding::nearest_away)
      return (word >> 13 << 13) - (stays_finite ? 1 << 13 : 0);
    if (from != Type::f64 && to != Type::f64) return std::nullopt;
    if (flushes && from == Type::f32) word = INT32_MAX;
    const auto fraction_bits = [](Type type) { return type == Type::f64 ? 52 : format_of(type).fraction_bits; };
    const int bits = 8 * bytes_of(to);
    const uint64_t payload = word << (64 - fraction_bits(from)) >> (64 - fraction_bits(to));
    const uint64_t quiet = low_bits(~uint64_t{0} << (fraction_bits(to) - 1), bits - 1);
    return (word >> (8 * bytes_of(from) - 1) & 1) << (bits - 1) | quiet | payload;
  }

  uint64_t operator()(uint64_t word) const {
    if (is_integer(from) && is_integer(to)) {
      const __int128_t value = IntegerType(from).read(word);
      return uint64_t(saturates ? IntegerType(to).clamp(value) : IntegerType(to).read(uint64_t(value)));
    }
    double value = is_integer(from) ? read_integer(word) : read_float(word);
    if (const auto nan = std::isnan(value) ? kept_nan(word) : std::nullopt) return *nan;
    if (to_whole) value = round_to_integer(value, *to_whole);
    return is_integer(to) ? write_integer(value) : write_float(value);
  }
};

template <typename To, typename From>
bool cast_if(Decoder& d, const Conversion& conversion) {
  if (conversion.to != type_for<To>() || conversion.from != type_for<From>()) return false;
  lanewise(d, [](From a) { return To(a); });
  d.means(Formula::convert);
  return true;
}

// The everyday conversions are plain C++ casts, and get vector code.
bool cast_directly(Decoder& d, const Conversion& c) {
  return c.is_plain() &&
         (cast_if<int64_t, int32_t>(d, c) || cast_if<uint64_t, uint32_t>(d, c) || cast_if<uint32_t, uint64_t>(d, c) ||
          cast_if<uint16_t, uint32_t>(d, c) || cast_if<uint32_t, uint16_t>(d, c) || cast_if<int32_t, int16_t>(d, c) ||
          cast_if<int64_t, uint32_t>(d, c) || cast_if<uint64_t, int32_t>(d, c) || cast_if<float, int32_t>(d, c) ||
          cast_if<float, uint32_t>(d, c) || cast_if<float, uint16_t>(d, c) || cast_if<int32_t, int8_t>(d, c) ||
          cast_if<uint32_t, uint8_t>(d, c) || cast_if<float, int16_t>(d, c) || cast_if<double, uint32_t>(d, c) ||
          cast_if<uint16_t, uint8_t>(d, c) || cast_if<int16_t, int8_t>(d, c) || cast_if<double, int32_t>(d, c) ||
          cast_if<double, float>(d, c) || cast_if<float, double>(d, c));
}

// So does int(x), with the GPU's answers for what is out of range.
template <typename To, typename From>
bool truncate_if(Decoder& d, const Conversion& c) {
  if (c.from != type_for<From>() || c.to != type_for<To>()) return false;
  lanewise(d, [](From a) {
    using Limits = std::numeric_limits<To>;
    constexpr auto kLeast = From(Limits::min());
    constexpr From kBeyond = 2 * From(To{1} << (Limits::digits - 1));
    constexpr To kForNan = sizeof(To) == 8 || sizeof(From) == 8 ? Limits::min() : 0;
    const auto within = To(a > kLeast && a < kBeyond ? a : 0);
    return a >= kBeyond ? Limits::max() : a <= kLeast ? Limits::min() : std::isnan(a) ? kForNan : within;
  });
  return true;
}

bool truncate_directly(Decoder& d, const Conversion& c) {
  return c.to_whole == Rounding::zero && (truncate_if<int32_t, float>(d, c) || truncate_if<uint32_t, float>(d, c) ||
                                          truncate_if<int64_t, float>(d, c) || truncate_if<int32_t, double>(d, c));
}

// So do the steps of CUDA's own expf, floorf and their like.
bool round_directly(Decoder& d, const Conversion& c) {
  if (c.from != Type::f32 || c.to != Type::f32 || c.relu || c.stays_finite || c.saturates == c.to_whole.has_value())
    return false;
  const auto by = [&](auto round) {
    lanewise(d, [=, flushes = c.flushes](float a) { return canonical(round(flushes ? flushed(a) : a)); });
    return true;
  };
  if (c.saturates) return by([](float a) { return clamped_to_unit(a); });
  if (c.to_whole == Rounding::zero) return by([](float a) { return std::trunc(a); });
  if (c.to_whole == Rounding::down) return by([](float a) { return std::floor(a); });
  if (c.to_whole == Rounding::up) return by([](float a) { return std::ceil(a); });
  return by([](float a) { return std::nearbyint(a); });
}

// And so do floats to and from one or two halves.
bool convert_halves_directly(Decoder& d, const Conversion& c) {
  const bool widens = c.to == Type::f32 && is_half(c.from) && values_in(c.from) == 1;
  if (!c.is_plain() || c.relu || c.stays_finite || !(widens || (c.from == Type::f32 && is_half(c.to)))) return false;
  with_half_format(widens ? c.from : c.to, [&]<typename Format>(Format) {
    if (widens) {
      lanewise(d, [](uint16_t a) { return std::is_same_v<Format, F16> ? canonical(F16::widen(a)) : Bf16::widen(a); });
    } else if (values_in(c.to) == 2) {
      lanewise(d, [](float high, float low) { return narrow<Format>(high) << 16 | narrow<Format>(low); });
    } else {
      lanewise(d, [](float a) { return uint16_t(narrow<Format>(a)); });
    }
  });
  return true;
}

// Two integers, saturated to a narrow type, are shifted into the low end of a third.
void pack_saturated(Decoder& d) {
  d.ignore({"sat"});
  const IntegerType narrow(d.type(0));
  if (d.instruction().types.size() < 2 || narrow.bits > 16) d.unsupported();
  const auto field = [=](int32_t value) { return low_bits(uint64_t(narrow.clamp(value)), narrow.bits); };
  const auto pack = [=](int32_t a, int32_t b, uint32_t rest) {
    return uint32_t((uint64_t{rest} << narrow.bits | field(a)) << narrow.bits | field(b));
  };
  const Slot rest = d.operand_count() > 3 ? d.source(3, Type::b32) : d.layout().constant(0, 4);
  compute<Loop::scalar>(d, d.result(0, Type::b32), pack, d.source(1, Type::s32), d.source(2, Type::s32), rest);
}

void convert(Decoder& d) {
  if (d.take("pack")) {
    pack_saturated(d);
    return;
  }
  if (d.type(0) > Type::s16x2 || d.type(1) > Type::s16x2) d.unsupported("unsupported.types"_id);
  if (is_lost_extension(d.kernel(), d.index())) {
    d.emit([from = d.source(1, Type::s16), to = d.result(0, d.type(0))](Warp& warp) {
      for (const int lane : LanesOf(warp.active)) warp.set(to, lane, uint32_t(sign_extend(warp.get(from, lane), 16)));
    });
    return;
  }
  Conversion conversion{d.type(0), d.type(1), d.take_rounding().value_or(Rounding::nearest_even)};
  if (const int whole = d.take_one_of({"rni", "rzi", "rmi", "rpi"}); whole >= 0) conversion.to_whole = Rounding(whole);
  conversion.flushes = d.take("ftz") && conversion.to != Type::f16;  // the hardware's converter to f16 cannot
  conversion.saturates = d.take("sat");
  conversion.stays_finite = d.take("satfinite");
  conversion.relu = d.take("relu");
  if (conversion.is_plain() && conversion.to == conversion.from && conversion.to >= Type::f32) {
    const Slot from = d.source(1, conversion.from);
    copy(d, d.result(0, conversion.to), from);
    return;
  }
  if (cast_directly(d, conversion) || truncate_directly(d, conversion) || round_directly(d, conversion) ||
      convert_halves_directly(d, conversion))
    return;

  // A pair's halves come from two operands, the high one first, or from the halves of one.
  const bool is_pair = values_in(conversion.to) == 2;
  const Slot high = d.source(1, conversion.from);
  const Slot low = d.operand_count() > 2 ? d.source(2, conversion.from) : high;
  const int from_shift = values_in(conversion.from) == 2 ? 4 * bytes_of(conversion.from) : 0;
  const int to_shift = 4 * bytes_of(conversion.to);
  d.emit([=, to = d.result(0, conversion.to)](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const uint64_t upper = is_pair ? conversion(warp.get(high, lane) >> from_shift) << to_shift : 0;
      warp.set(to, lane, upper | conversion(warp.get(low, lane)));
    }
  });
}

}  // namespace

const Family& conversion_family() {
  static const Family family{
      {Opcode::mov, move}, {Opcode::cvt, convert}, {Opcode::cvta, convert_address}, {Opcode::isspacep, is_in_space}};
  return family;
}

}  // namespace warploom::exec
