// A launch's buffers in NumPy's .npy format.
#include <fmt/ranges.h>

#include "app/files/exports.h"
#include "sim/core/bytes.h"

namespace warploom::app {

// NumPy has no bfloat16, so that is widened to a float, of which it is the upper half.
std::string to_npy(const Sides::Array& array, std::span<const std::byte> bytes) {
  constexpr size_t kAlignment = 64;
  constexpr std::string_view kStart("\x93NUMPY\1\0", 8);
  const bool is_widened = array.element == Element::bf16;
  const Element element = is_widened ? Element::f32 : array.element;
  std::string header = fmt::format(
      "{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},)}}", name_of(element)[0], bytes_of(element),
      fmt::join(array.shape.empty() ? std::vector{int64_t(array.count)} : array.shape, ", "));
  const size_t before = kStart.size() + sizeof(uint16_t);
  header.resize(round_up(before + header.size() + 1, kAlignment) - before - 1, ' ');
  header += '\n';
  std::string file = std::string(kStart) + char(header.size() & 0xff) + char(header.size() >> 8) + header;
  if (!is_widened) return file.append(as_text(bytes));
  for (size_t at = 0; at < bytes.size(); at += 2) file.append(2, '\0').append(as_text(bytes.subspan(at, 2)));
  return file;
}

}  // namespace warploom::app
