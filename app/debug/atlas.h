// A launch's memory as its source names it: from an address to "tile[2][5]", and from a name to an address.
#pragma once

#include "app/debug/replay.h"
#include "app/debug/types.h"

namespace warploom::debug {

// A buffer or a variable, or a part of one.
struct Object {
  std::string name;
  uint64_t address = 0;
  const DataType* type = nullptr;
  bool is_typed = true;  // false if only its size is known

  bool holds(uint64_t at) const { return at - address < type->bytes; }
};

// "out + 5" for a pointer into an array, and otherwise "&pair.second".
std::string pointer_into(Object object, uint64_t address, const DataType& target);

class Atlas {
 public:
  explicit Atlas(const Replay& replay);

  const Object* named(std::string_view name) const;
  // The one that an address lies in or is nearest to. A thread's own memory has none.
  std::optional<Object> near(uint64_t address) const;
  std::string pointer_text(uint64_t address, const DataType& target) const;

  // The numbers and pointers that some bytes overlap. `as` is the type with which an instruction took them, and names
  // them where the source has cast a pointer.
  std::vector<Object> elements_in(uint64_t address, uint64_t bytes, std::optional<Element> as = {}) const;
  // A number or a pointer, out of the aligned eight bytes that hold it.
  Datum value_of(const Object& element, uint64_t word) const;

  DerivedTypes& types() const { return types_; }

 private:
  void add_buffers();
  void add_variables();
  const DataType* declared_type(int variable) const;

  const Replay& replay_;
  std::vector<Object> objects_;  // where two have one address, the first has the name that we use
  mutable DerivedTypes types_;
};

}  // namespace warploom::debug
