// The one lane loop. An instruction is written as a lambda over one lane's values, such as
// [](T a, T b) -> T { return a + b; }, whose signature says how to read each operand.
#pragma once

#include <bit>
#include <functional>
#include <type_traits>

#include "sim/exec/decoder.h"

namespace warploom::exec {

enum class Loop : uint8_t {
  vector,  // computes all 32 lanes and keeps the active ones, so it must be safe on any values
  scalar,  // computes the active lanes only: for rare or slow instructions
};

// Registers narrower than 32 bits are kept in 32.
template <typename T>
using WordFor = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <typename T>
constexpr T from_word(WordFor<T> word) {
  if constexpr (std::is_floating_point_v<T>) return std::bit_cast<T>(word);
  return T(word);
}

template <typename T>
constexpr WordFor<T> to_word(T value) {
  if constexpr (std::is_floating_point_v<T>) return std::bit_cast<WordFor<T>>(value);
  return WordFor<T>(value);
}

template <typename T>
constexpr ptx::Type type_for() {
  if (std::is_same_v<T, bool>) return ptx::Type::pred;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? ptx::Type::f32 : ptx::Type::f64;
  return ptx::Type(int(std::is_signed_v<T> ? ptx::Type::s8 : ptx::Type::u8) + std::countr_zero(sizeof(T)));
}

namespace detail {

template <typename T>
auto reader(const Warp& warp, Slot slot) {
  if constexpr (std::is_same_v<T, bool>) {
    return [mask = warp.mask(slot)](int lane) { return (mask & kLaneBits[lane]) != 0; };
  } else {
    return [words = warp.lanes<WordFor<T>>(slot).data()](int lane) { return from_word<T>(words[lane]); };
  }
}

template <Loop kLoop, typename R, typename Function, typename... Readers>
void run_lanes(Warp& warp, Slot to, Function function, Readers... in) {
  if constexpr (kLoop == Loop::scalar) {
    for (const int lane : LanesOf(warp.active)) warp.set(to, lane, to_word<R>(function(in(lane)...)));
  } else if constexpr (std::is_same_v<R, bool>) {
    LaneMask mask = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) mask |= kLaneBits[lane] & (0 - LaneMask(function(in(lane)...)));
    warp.write_mask(to, mask);
  } else {
    warp.write<WordFor<R>>(to, warp.active, [&](int lane) { return to_word<R>(function(in(lane)...)); });
  }
}

template <Loop kLoop, typename R, typename... A, typename Function, typename... Slots>
void compute(Decoder& decoder, std::function<R(A...)>* /*signature*/, Slot to, Function function, Slots... from) {
  const auto operation = [=](Warp& warp) { run_lanes<kLoop, R>(warp, to, function, reader<A>(warp, from)...); };
  if constexpr (kLoop == Loop::vector) {
    decoder.emit_vectorised(operation);
    decoder.works_on(type_for<R>(), std::array{type_for<A>()...}.front(), to, {from...});
  } else {
    decoder.emit(operation);
  }
}

template <Loop kLoop, typename R, typename... A, typename Function>
void lanewise(Decoder& decoder, std::function<R(A...)>* signature, Function function) {
  if (decoder.operand_count() != 1 + sizeof...(A)) decoder.unsupported("unsupported.operand_count"_id);
  size_t position = 0;
  const std::array<Slot, sizeof...(A)> from{decoder.source(++position, type_for<A>())...};
  const Slot to = decoder.result(0, type_for<R>());
  std::apply([&](auto... slots) { compute<kLoop>(decoder, signature, to, function, slots...); }, from);
}

template <typename Function>
constexpr auto* kSignatureOf = static_cast<decltype(std::function(std::declval<Function>()))*>(nullptr);

}  // namespace detail

// to = function(from...)
template <Loop kLoop = Loop::vector, typename Function, typename... Slots>
void compute(Decoder& decoder, Slot to, Function function, Slots... from) {
  detail::compute<kLoop>(decoder, detail::kSignatureOf<Function>, to, function, from...);
}

// The instruction's first operand = function(its other operands)
template <Loop kLoop = Loop::vector, typename Function>
void lanewise(Decoder& decoder, Function function) {
  detail::lanewise<kLoop>(decoder, detail::kSignatureOf<Function>, function);
}

template <typename Function>
void each_lane(Decoder& decoder, Function function) {
  lanewise<Loop::scalar>(decoder, function);
}

// These call visit with a value of the C++ type for a PTX type, and refuse other types.

// For operations that are the same on signed, unsigned and untyped bits.
template <typename Visit>
void with_bits(Decoder& decoder, ptx::Type type, Visit visit) {
  switch (bytes_of(type)) {
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    case 8: return visit(uint64_t{});
    default: decoder.unsupported();
  }
}

template <typename Visit>
void with_integer(Decoder& decoder, ptx::Type type, Visit visit) {
  if (!is_integer(type)) decoder.unsupported();
  with_bits(decoder, type,
            [&]<typename T>(T zero) { return is_signed(type) ? visit(std::make_signed_t<T>{}) : visit(zero); });
}

template <typename Visit>
void with_float(Decoder& decoder, ptx::Type type, Visit visit) {
  if (type != ptx::Type::f32 && type != ptx::Type::f64) decoder.unsupported();
  return type == ptx::Type::f32 ? visit(float{}) : visit(double{});
}

// to = from, for slots of the same kind.
void copy(Decoder& decoder, Slot to, Slot from);

}  // namespace warploom::exec
