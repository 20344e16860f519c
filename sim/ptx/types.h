// PTX's types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warploom::ptx {

// clang-format off
enum class Type : uint8_t {
  pred,
  b8, b16, b32, b64,
  u8, u16, u32, u64,
  s8, s16, s32, s64,
  f16, bf16, tf32, f32, f64,
  f16x2, bf16x2, e4m3x2, e5m2x2, u16x2, s16x2, f32x2,
  b1, u2, u4, s2, s4, e4m3, e5m2,  // no register has these types: they name the elements that one is packed with
  b128,                            // the parser makes two registers of 64 bits for one of these
};
// clang-format on

// Saved in traces by number: add at the end only.
enum class Space : uint8_t { generic, global, shared, local, constant, param };

std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);
std::string_view name_of(Type type);
std::string_view name_of(Space space);
int bits_of(Type type);
int bytes_of(Type type);  // rounded up

constexpr bool is_integer(Type type) { return type >= Type::b8 && type <= Type::s64; }
constexpr bool is_signed(Type type) {
  return (type >= Type::s8 && type <= Type::s64) || type == Type::s2 || type == Type::s4;
}
constexpr bool is_half(Type type) {
  return type == Type::f16 || type == Type::bf16 || type == Type::f16x2 || type == Type::bf16x2;
}

}  // namespace warploom::ptx
