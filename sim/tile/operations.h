// One row for each Tile IR operation: how it is written in bytecode, and what it does.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace warploom::tile {

class Step;

struct OpKind {
  uint64_t code;
  std::string_view name;
  // Its fields in order, a letter for each:
  //   t T  a result's type, or a counted list of them     o O  an operand, or a counted list of them
  //   f F  flags; F came with version 13.4                e    a number or an enumerator
  //   s c  a string, or a constant                        l L  a list of integers; L, of bytes, came with 13.4
  //   a A  a tagged attribute, or a counted list          h    hints for the compiler
  //   p    a promise: see promises.h
  //   b    its bodies                                     0-9  the next field is there only if this flag is set
  std::string_view layout;
  void (*run)(Step& step);
};

std::span<const OpKind> arithmetic_operations();
std::span<const OpKind> shape_operations();
std::span<const OpKind> matrix_operations();
std::span<const OpKind> memory_operations();
std::span<const OpKind> control_operations();
std::span<const OpKind> promise_operations();

}  // namespace warploom::tile
