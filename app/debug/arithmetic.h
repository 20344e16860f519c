// C's arithmetic, on numbers that carry their types.
#pragma once

#include "app/debug/types.h"

namespace warploom::debug {

// A number, a truth or a pointer.
struct Scalar {
  const DataType* type;
  uint64_t bits;

  bool is_true() const { return is_float(type->element) ? real() != 0 : whole() != 0; }
  int64_t whole() const { return as_integer(type->element, bits); }
  double real() const { return as_real(type->element, bits); }
};

// These throw Absent where C has no answer, and InputError for what it does not allow.
Scalar convert(const Scalar& value, const DataType& type);
const DataType& common_type(const DataType& a, const DataType& b);
Scalar apply_unary(std::string_view sign, const Scalar& value);
Scalar apply_binary(std::string_view sign, const Scalar& left, const Scalar& right);
Scalar apply_function(std::string_view name, const std::vector<Scalar>& arguments);

}  // namespace warploom::debug
