// Tile IR, as read from its bytecode.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/tile/types.h"

namespace warploom::tile {

struct OpKind;
struct Op;

struct Body {
  std::vector<int> arguments;  // values
  std::vector<Op> ops;
};

// What the fields hold is said by the kind's layout: see operations.h.
struct Op {
  static constexpr int kAbsent = -1;

  const OpKind* kind = nullptr;
  std::vector<int> results;  // values
  std::vector<int> operands;
  uint64_t flags = 0;
  std::vector<int64_t> attributes;
  Shape list;
  std::string text;  // a string, or a constant's bytes
  std::vector<Body> bodies;
  std::string file;  // the user's line, even for code inlined from the header
  int line = 0;

  bool has_flag(int bit) const { return (flags >> bit & 1) != 0; }
};

struct Function {
  std::string name;
  Body body;
  std::vector<Type> value_types;

  // Where each parameter starts in the bytes of a launch, and last of all their size.
  std::vector<uint32_t> parameter_offsets() const;
};

struct Global {
  std::string name;
  Type type;
  std::string bytes;
};

struct Module {
  std::vector<Function> kernels;
  std::vector<Global> globals;
};

// Throws InputError for a version or an operation that it does not know, and for damaged bytecode.
Module read_bytecode(std::string_view bytes);

}  // namespace warploom::tile
