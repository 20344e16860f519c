#include "app/scenario/data/exact.h"

#include <cmath>

#include "sim/core/bytes.h"

namespace warploom::app {

bool store_exactly(Element element, double value, std::byte* to) {
  if (element == Element::u64 && value >= 0x1p63 && value < 0x1p64) return store_exactly(element, uint64_t(value), to);
  store_elements(element, std::span(&value, 1), to);
  const double stored = load_element(element, to);
  return is_float(element) ? std::isfinite(stored) == std::isfinite(value) : stored == value;
}

// A double cannot hold every 64-bit integer, so these do not go through one.
bool store_exactly(Element element, int64_t value, std::byte* to) {
  if (element != Element::i64 && element != Element::u64) return store_exactly(element, double(value), to);
  write_as(to, value);
  return element == Element::i64 || value >= 0;
}

bool store_exactly(Element element, uint64_t value, std::byte* to) {
  if (element != Element::i64 && element != Element::u64) return store_exactly(element, double(value), to);
  write_as(to, value);
  return element == Element::u64 || value <= uint64_t{INT64_MAX};
}

}  // namespace warploom::app
