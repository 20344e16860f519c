// The types that an expression can have beyond those that the compiler described.
#pragma once

#include "app/debug/datum.h"
#include "sim/ptx/debug_info.h"

namespace warploom::debug {

using ptx::DataType;

const DataType& number_type(Element element);
const DataType& boolean_type();
const DataType& void_type();
const DataType& dim3_type();

// What it makes lasts as long as it does.
class DerivedTypes {
 public:
  const DataType& pointer_to(const DataType& type);
  const DataType& array_of(const DataType& type, uint64_t count);

 private:
  std::map<const DataType*, DataType> pointers_;
  std::map<std::pair<const DataType*, uint64_t>, DataType> arrays_;
};

bool is_signed(Element element);
// `bits` holds the type's bytes, and whatever above them.
int64_t as_integer(Element element, uint64_t bits);
double as_real(Element element, uint64_t bits);
Datum number_datum(const DataType& type, uint64_t bits);

}  // namespace warploom::debug
