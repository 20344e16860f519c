// A value as it is shown. It is plain data, and needs no running kernel.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "sim/core/message.h"

namespace warploom::debug {

struct Datum {
  enum class Kind : uint8_t { absent, number, pointer, array, record };

  Kind kind = Kind::absent;
  std::string text;  // "0.5", "true", "out + 3", "{1, 2, 3}"
  std::variant<int64_t, uint64_t, double, bool> number;
  Message why;  // it is absent

  std::string name;          // of a record's member
  std::vector<Datum> parts;  // a record's members, or the first of an array's elements
  uint64_t count = 0;        // all of an array's elements

  // Where a number or a pointer lies, if that is in global, constant or shared memory. 0 otherwise.
  uint64_t address = 0;

  bool is(Kind wanted) const { return kind == wanted; }
};

}  // namespace warploom::debug
