// The DWARF sections at the end of PTX that was compiled with -G, as a tree of entries. debug_info.h says what they
// mean.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/ptx/module.h"

namespace warploom::ptx::dwarf {

// The numbers are those of the DWARF standard.
// clang-format off
enum class Tag : uint8_t {
  other = 0, array = 0x01, class_type = 0x02, enumeration = 0x04, parameter = 0x05, block = 0x0b, member = 0x0d, pointer = 0x0f,
  reference = 0x10, structure = 0x13, alias = 0x16, union_type = 0x17, inheritance = 0x1c, inlined_call = 0x1d,
  subrange = 0x21, base_type = 0x24, constant = 0x26, enumerator = 0x28, function = 0x2e, variable = 0x34,
  volatile_type = 0x35, restricted = 0x37, rvalue_reference = 0x42,
};
enum class Key : uint8_t {
  location = 0x02, name = 0x03, bytes = 0x0b, bit_offset = 0x0c, bits = 0x0d, first = 0x11, end = 0x12, value = 0x1c,
  upper_bound = 0x2f, origin = 0x31, count = 0x37, member_location = 0x38, file = 0x3a, line = 0x3b, encoding = 0x3e,
  specification = 0x47, type = 0x49,
};
// clang-format on

// PTX writes an address as the name of a label or a variable, which is kept beside the bytes.
struct Attribute {
  uint64_t number = 0;
  std::string bytes;  // of a string or a block
  std::string symbol;
};

struct Entry {
  Tag tag{};
  std::map<Key, Attribute> attributes;
  std::vector<uint64_t> children;
};

struct Sections {
  // One piece of a list of locations: from which label on the expression holds.
  struct Range {
    std::string first;
    Attribute expression;
  };

  std::map<uint64_t, Entry> entries;  // by offset. The first is the root
  std::map<uint64_t, std::vector<Range>> location_lists;
};

// Empty if the module has none. Throws InputError if they are damaged.
Sections read_sections(const Module& module);

}  // namespace warploom::ptx::dwarf
