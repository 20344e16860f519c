// Values to and from raw memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom {

template <typename T>
T read_as(const void* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));
  return value;
}

template <typename T>
void write_as(void* to, const T& value) {
  std::memcpy(to, &value, sizeof(T));
}

// The low `bytes` bytes of a little-endian integer.
inline uint64_t read_bits(const void* from, size_t bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, bytes);
  return bits;
}

constexpr uint64_t low_bits(uint64_t value, int bits) {
  return bits >= 64 ? value : value & ((uint64_t{1} << bits) - 1);
}
constexpr int64_t sign_extend(uint64_t value, int bits) { return int64_t(value << (64 - bits)) >> (64 - bits); }

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Reads a binary format from front to back. Running off the end is an InputError that names the format.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, MessageId format) : bytes_(bytes), format_(format) {}

  bool at_end() const { return at_ == bytes_.size(); }
  size_t position() const { return at_; }
  std::string_view take(size_t count);
  std::string_view rest() { return take(bytes_.size() - at_); }
  std::string_view zero_terminated();
  ByteReader part(size_t count) { return {take(count), format_}; }
  void align(size_t alignment);
  uint64_t varint();        // LEB128
  int64_t signed_varint();  // LEB128 with the sign in its last group
  size_t count();           // a varint that counts items still to come, so it cannot exceed the bytes left
  [[noreturn]] void fail(const Message& problem) const;

  template <typename T>
  T read() {
    return read_as<T>(take(sizeof(T)).data());
  }

 private:
  std::string_view bytes_;
  MessageId format_;
  size_t at_ = 0;
};

}  // namespace warploom
