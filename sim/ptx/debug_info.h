// What the compiler says of the source behind PTX that it made with -G: the types, the scopes, where each variable is
// kept, and the line of each instruction.
#pragma once

#include <deque>

#include "sim/core/element.h"
#include "sim/ptx/module.h"

namespace warploom::ptx {

// A C++ type, with no qualifier or alias.
struct DataType {
  enum class Kind : uint8_t { nothing, number, boolean, pointer, reference, array, record };
  struct Member {
    std::string name;  // empty for a base class, or a union that has no name
    const DataType* type;
    uint64_t offset = 0;
    int bits = 0;  // of a bit field, whose lowest is `shift` bits up
    int shift = 0;
  };

  Kind kind = Kind::nothing;  // void, and all that we cannot show
  std::string name;
  uint64_t bytes = 0;
  Element element = Element::u64;  // of all but arrays and records
  const DataType* of = nullptr;    // what it points to, or its elements
  uint64_t count = 0;              // of an array; 0 if the source does not say
  std::vector<Member> members;
  std::vector<std::pair<std::string, int64_t>> enumerators;

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_scalar() const { return is(Kind::number) || is(Kind::boolean) || is(Kind::pointer); }
};

struct Location {
  enum class Kind : uint8_t {
    unknown,
    constant,    // value holds its bits
    reg,         // Module::registers[index]
    pointed_to,  // in memory, `value` bytes on from the address in that register
    variable,    // in memory, `value` bytes into Module::variables[index]
  };

  Kind kind = Kind::unknown;
  int index = 0;
  uint64_t value = 0;
  int from = -1;  // the instruction at which the variable moves here; -1 if it has no other place
};

struct SourceVariable {
  std::string name;
  const DataType* type = nullptr;
  int line = 0;
  int scope = -1;  // -1 outside all functions
  bool is_parameter = false;
  bool is_const = false;
  std::vector<Location> locations;
};

// A function, a call that was inlined, or a pair of braces.
struct SourceScope {
  int parent = -1;
  int frame = 0;      // the scope of the function or the inlined call that it belongs to, perhaps itself
  int inlinings = 0;  // how many inlined calls it lies in
  std::string function;
  int first = 0;  // its instructions
  int end = 0;
  std::vector<int> variables;
};

struct DebugInfo {
  // All is empty if the module was compiled without -G. Throws InputError.
  explicit DebugInfo(const Module& module);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;

  std::deque<DataType> types;
  std::map<std::string, const DataType*, std::less<>> types_by_name;
  std::vector<SourceVariable> variables;
  std::vector<SourceScope> scopes;
  std::vector<int> scope_of;      // by instruction: the innermost, or -1
  std::vector<SourceLine> lines;  // by instruction; line 0 for those that stand for no statement
};

}  // namespace warploom::ptx
