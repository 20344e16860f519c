#include "sim/core/bytes.h"

#include "sim/core/error.h"

namespace warploom {

void ByteReader::fail(const Message& problem) const {
  refuse("binary.damaged"_id, {{"format", format_}, {"problem", problem}});
}

std::string_view ByteReader::take(size_t count) {
  if (count > bytes_.size() - at_) fail("binary.ends_early"_id);
  at_ += count;
  return bytes_.substr(at_ - count, count);
}

std::string_view ByteReader::zero_terminated() {
  const std::string_view text = take(bytes_.substr(at_).find('\0'));
  take(1);
  return text;
}

void ByteReader::align(size_t alignment) {
  if (alignment > 1) take((alignment - at_ % alignment) % alignment);
}

uint64_t ByteReader::varint() {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto group = read<uint8_t>();
    value |= uint64_t{group & 0x7fU} << shift;
    if (group < 0x80) return value;
  }
  fail("binary.long_number"_id);
}

int64_t ByteReader::signed_varint() {
  const size_t start = at_;
  const uint64_t value = varint();
  return sign_extend(value, std::min(64, int(at_ - start) * 7));
}

size_t ByteReader::count() {
  const uint64_t value = varint();
  if (value > bytes_.size() - at_) fail("binary.long_list"_id);
  return value;
}

}  // namespace warploom
