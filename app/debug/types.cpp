#include "app/debug/types.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/bytes.h"

namespace warploom::debug {

const DataType& number_type(Element element) {
  static const std::vector<DataType> all = [] {
    std::vector<DataType> types;
    for (const char* name : {"signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long long",
                             "unsigned long long", "__half", "__nv_bfloat16", "float", "double"}) {
      const auto it = Element(types.size());
      types.push_back({DataType::Kind::number, name, uint64_t(bytes_of(it)), it});
    }
    return types;
  }();
  return all[size_t(element)];
}

const DataType& boolean_type() {
  static const DataType type{DataType::Kind::boolean, "bool", 1, Element::u8};
  return type;
}

const DataType& void_type() {
  static const DataType type{.name = "void"};
  return type;
}

const DataType& dim3_type() {
  const DataType* size = &number_type(Element::u32);
  static const DataType type{.kind = DataType::Kind::record,
                             .name = "dim3",
                             .bytes = 12,
                             .members = {{"x", size, 0}, {"y", size, 4}, {"z", size, 8}}};
  return type;
}

const DataType& DerivedTypes::pointer_to(const DataType& type) {
  return pointers_.try_emplace(&type, DataType{.kind = DataType::Kind::pointer, .bytes = 8, .of = &type}).first->second;
}

const DataType& DerivedTypes::array_of(const DataType& type, uint64_t count) {
  const DataType array{.kind = DataType::Kind::array, .bytes = count * type.bytes, .of = &type, .count = count};
  return arrays_.try_emplace({&type, count}, array).first->second;
}

bool is_signed(Element element) {
  return element == Element::i8 || element == Element::i16 || element == Element::i32 || element == Element::i64;
}

// As on the GPU, a real that is out of range gives the nearest integer that there is.
int64_t as_integer(Element element, uint64_t value) {
  if (!is_float(element)) {
    const int bits = 8 * bytes_of(element);
    return is_signed(element) ? sign_extend(value, bits) : int64_t(low_bits(value, bits));
  }
  const double real = as_real(element, value);
  return std::isnan(real) ? 0 : real >= 0x1p63 ? INT64_MAX : int64_t(std::max(real, -0x1p63));
}

double as_real(Element element, uint64_t bits) {
  return load_element(element, reinterpret_cast<const std::byte*>(&bits));
}

Datum number_datum(const DataType& type, uint64_t bits) {
  Datum it{Datum::Kind::number, format_element(type.element, reinterpret_cast<const std::byte*>(&bits))};
  const int64_t whole = as_integer(type.element, bits);
  if (type.is(DataType::Kind::boolean)) {
    it.number = whole != 0;
    it.text = whole != 0 ? "true" : "false";
  } else if (is_float(type.element)) {
    it.number = as_real(type.element, bits);
  } else if (is_signed(type.element)) {
    it.number = whole;
  } else {
    it.number = uint64_t(whole);
  }
  for (const auto& [name, value] : type.enumerators) {
    if (value == whole) it.text = name;
  }
  return it;
}

}  // namespace warploom::debug
