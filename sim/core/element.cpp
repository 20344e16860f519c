#include "sim/core/element.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/core/bytes.h"
#include "sim/core/small_float.h"
#include "sim/core/text.h"

namespace warploom {
namespace {

constexpr std::array<std::array<std::string_view, 3>, 12> kNames{{
    {"i8", "char", "int8_t"},
    {"u8", "unsigned char", "uint8_t"},
    {"i16", "short", "int16_t"},
    {"u16", "unsigned short", "uint16_t"},
    {"i32", "int", "int32_t"},
    {"u32", "unsigned", "uint32_t"},
    {"i64", "long long", "int64_t"},
    {"u64", "size_t", "uint64_t"},
    {"f16", "half", "__half"},
    {"bf16", "bfloat16", "__nv_bfloat16"},
    {"f32", "float", "float32"},
    {"f64", "double", "float64"},
}};

template <FloatFormat kFormat>
struct Narrow {
  uint16_t bits = 0;
  Narrow() = default;
  explicit Narrow(double value) : bits(kFormat.encode(value)) {}
  explicit operator double() const { return kFormat.decode(bits); }
};

// Calls visit with a value of the C++ type that holds the element.
template <typename Visit>
auto with_type(Element element, Visit visit) {
  switch (element) {
    case Element::i8: return visit(int8_t{});
    case Element::u8: return visit(uint8_t{});
    case Element::i16: return visit(int16_t{});
    case Element::u16: return visit(uint16_t{});
    case Element::i32: return visit(int32_t{});
    case Element::u32: return visit(uint32_t{});
    case Element::i64: return visit(int64_t{});
    case Element::u64: return visit(uint64_t{});
    case Element::f16: return visit(Narrow<kF16>{});
    case Element::bf16: return visit(Narrow<kBf16>{});
    case Element::f32: return visit(float{});
    default: return visit(double{});
  }
}

template <typename T, typename From>
T converted(From value) {
  if constexpr (std::is_integral_v<T> && std::is_floating_point_v<From>) {
    return std::abs(value) < 0x1p63 ? T(int64_t(value)) : T{};
  } else {
    return T(value);
  }
}

template <typename From>
void store_all(Element element, std::span<const From> values, std::byte* to) {
  with_type(element, [=]<typename T>(T) {
    for (size_t i = 0; i < values.size(); ++i) write_as(to + i * sizeof(T), converted<T>(values[i]));
  });
}

}  // namespace

std::string_view name_of(Element element) { return kNames.at(size_t(element))[0]; }

std::optional<Element> element_named(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower == "unsigned int") return Element::u32;
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (std::ranges::count(kNames[i], lower) > 0) return Element(i);
  }
  return std::nullopt;
}

int bytes_of(Element element) {
  return with_type(element, [](auto value) { return int(sizeof(value)); });
}

void store_elements(Element element, std::span<const int64_t> values, std::byte* to) { store_all(element, values, to); }
void store_elements(Element element, std::span<const double> values, std::byte* to) { store_all(element, values, to); }

double load_element(Element element, const std::byte* from) {
  return with_type(element, [=]<typename T>(T) { return double(read_as<T>(from)); });
}

double sum_elements(Element element, std::span<const std::byte> bytes) {
  return with_type(element, [=]<typename T>(T) {
    // Separate running sums let the additions overlap.
    constexpr size_t kWays = 16;
    std::array<double, kWays> sums{};
    const size_t count = bytes.size() / sizeof(T);
    const auto at = [&](size_t i) { return double(read_as<T>(bytes.data() + i * sizeof(T))); };
    size_t i = 0;
    for (; i + kWays <= count; i += kWays) {
      for (size_t way = 0; way < kWays; ++way) sums[way] += at(i + way);
    }
    double total = 0;
    for (; i < count; ++i) total += at(i);
    for (const double sum : sums) total += sum;
    return total;
  });
}

std::string format_element(Element element, const std::byte* from) {
  return with_type(element, [=]<typename T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      return fmt::format("{}", +read_as<T>(from));
    } else {
      return fmt::format("{:.5g}", double(read_as<T>(from)));
    }
  });
}

}  // namespace warploom
