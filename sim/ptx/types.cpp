#include "sim/ptx/types.h"

#include <algorithm>
#include <array>

namespace warploom::ptx {
namespace {

struct TypeRow {
  std::string_view name;
  int bits;
};

// clang-format off
constexpr std::array<TypeRow, size_t(Type::b128) + 1> kTypes{{
    {"pred", 1},
    {"b8", 8}, {"b16", 16}, {"b32", 32}, {"b64", 64},
    {"u8", 8}, {"u16", 16}, {"u32", 32}, {"u64", 64},
    {"s8", 8}, {"s16", 16}, {"s32", 32}, {"s64", 64},
    {"f16", 16}, {"bf16", 16}, {"tf32", 32}, {"f32", 32}, {"f64", 64},
    {"f16x2", 32}, {"bf16x2", 32}, {"e4m3x2", 16}, {"e5m2x2", 16}, {"u16x2", 32}, {"s16x2", 32}, {"f32x2", 64},
    {"b1", 1}, {"u2", 2}, {"u4", 4}, {"s2", 2}, {"s4", 4}, {"e4m3", 8}, {"e5m2", 8},
    {"b128", 128},
}};
// clang-format on

constexpr std::array<std::string_view, 6> kSpaces{"generic", "global", "shared", "local", "const", "param"};

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  const auto* row = std::ranges::find(kTypes, name, &TypeRow::name);
  return row == kTypes.end() ? std::nullopt : std::optional(Type(row - kTypes.begin()));
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "shared::cta" || name == "shared::cluster") return Space::shared;
  if (name == "param::entry" || name == "param::func") return Space::param;
  const auto* row = std::ranges::find(kSpaces, name);
  return row == kSpaces.end() ? std::nullopt : std::optional(Space(row - kSpaces.begin()));
}

std::string_view name_of(Type type) { return kTypes[size_t(type)].name; }
std::string_view name_of(Space space) { return kSpaces.at(size_t(space)); }
int bits_of(Type type) { return kTypes[size_t(type)].bits; }
int bytes_of(Type type) { return (bits_of(type) + 7) / 8; }

}  // namespace warploom::ptx
