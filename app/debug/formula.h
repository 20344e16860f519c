// A watch or a condition: an expression of C that changes nothing.
#pragma once

#include "app/debug/listing.h"
#include "app/debug/types.h"

namespace warploom::debug {

struct Formula {
  enum class Kind : uint8_t { number, name, unary, binary, choice, index, member, cast, call };

  Kind kind = Kind::number;
  std::string text;                // a name, an operator, a member or a function
  const DataType* type = nullptr;  // of a number, or that is cast to
  uint64_t bits = 0;
  std::vector<Formula> operands;
};

// Macros that take no arguments are expanded. Throws InputError.
Formula parse_formula(std::string_view text, const Listing& listing, DerivedTypes& types);

}  // namespace warploom::debug
