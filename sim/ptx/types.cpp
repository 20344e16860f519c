#include "sim/ptx/types.h"

#include <algorithm>
#include <array>

namespace warploom::ptx {
namespace {

struct TypeRow {
  std::string_view name;
  int bytes;
};

// clang-format off
constexpr std::array<TypeRow, 24> kTypes{{
    {"pred", 1},
    {"b8", 1}, {"b16", 2}, {"b32", 4}, {"b64", 8},
    {"u8", 1}, {"u16", 2}, {"u32", 4}, {"u64", 8},
    {"s8", 1}, {"s16", 2}, {"s32", 4}, {"s64", 8},
    {"f16", 2}, {"bf16", 2}, {"tf32", 4}, {"f32", 4}, {"f64", 8},
    {"f16x2", 4}, {"bf16x2", 4}, {"e4m3x2", 2}, {"e5m2x2", 2}, {"u16x2", 4}, {"s16x2", 4},
}};
// clang-format on

constexpr std::array<std::string_view, 6> kSpaces{"generic", "global", "shared", "local", "const", "param"};

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  const auto* row = std::ranges::find(kTypes, name, &TypeRow::name);
  return row == kTypes.end() ? std::nullopt : std::optional(Type(row - kTypes.begin()));
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "shared::cta") return Space::shared;
  if (name == "param::entry" || name == "param::func") return Space::param;
  const auto* row = std::ranges::find(kSpaces, name);
  return row == kSpaces.end() ? std::nullopt : std::optional(Space(row - kSpaces.begin()));
}

std::string_view name_of(Type type) { return kTypes[size_t(type)].name; }
std::string_view name_of(Space space) { return kSpaces.at(size_t(space)); }
int bytes_of(Type type) { return kTypes[size_t(type)].bytes; }

}  // namespace warploom::ptx
