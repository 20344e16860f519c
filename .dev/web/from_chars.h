// Emscripten's libc++ 19 has no std::from_chars for decimals. This adds it, with the library that libstdc++ uses.
#pragma once

#include <fast_float/fast_float.h>

#include <charconv>
#include <concepts>

namespace std {
template <floating_point T>
from_chars_result from_chars(const char* first, const char* last, T& value) {
  T read = 0;
  const auto [end, error] = fast_float::from_chars(first, last, read);
  if (error == errc()) value = read;
  return {end, error};
}
}  // namespace std
