// The types that a buffer's elements can have. They say how to fill and show it, nothing more.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace warploom {

// Saved in traces by number: add at the end only.
enum class Element : uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

std::string_view name_of(Element element);
std::optional<Element> element_named(std::string_view name);  // also "float", "unsigned char", "F32" and so on
int bytes_of(Element element);
constexpr bool is_float(Element element) { return element >= Element::f16; }

// Conversions follow C. `to` must have room for all the values.
void store_elements(Element element, std::span<const int64_t> values, std::byte* to);
void store_elements(Element element, std::span<const double> values, std::byte* to);
double load_element(Element element, const std::byte* from);
double sum_elements(Element element, std::span<const std::byte> bytes);
std::string format_element(Element element, const std::byte* from);

}  // namespace warploom
