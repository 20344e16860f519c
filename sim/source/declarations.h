// What a source declares: its variables, functions and macros.
//
//   const source::Syntax syntax(text);
//   for (const source::Variable& it : source::variables_in(syntax.root())) {
//     if (it.is("__shared__")) ... it.name, it.type, it.extents ...
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/element.h"
#include "sim/source/syntax.h"

namespace warploom::source {

// Of `__shared__ float tile[TILE][TILE + 1]`, for instance.
struct Variable {
  std::string name;                  // empty for a parameter that has none
  std::string type;                  // "float", "unsigned int", "float4" or "T", with no qualifier or star
  int pointers = 0;                  // how many stars it has
  std::vector<std::string> extents;  // "TILE" and "TILE + 1". That of `[]` is empty
  bool is_array = false;             // `float* a[4]` is one; `float (*a)[4]` only points to one
  Node value;                        // what follows its `=`, or the brackets that hold its constructor's arguments
  Node declaration;

  bool is(std::string_view qualifier) const;  // "const", "extern", "__shared__" and so on
};

// One that has a body.
struct Function {
  std::string name;  // with no namespace or template arguments
  std::vector<Variable> parameters;
  Node template_parameters;
  Node definition;

  bool is(std::string_view qualifier) const;  // "__global__", "__device__", "constexpr" and so on
  bool is_kernel() const { return is("__global__") || is("__tile_global__"); }
  Node body() const { return definition.field("body"); }
};

std::vector<Variable> declared_by(Node declaration);

// At any depth, in the order of the text. Parameters count, and a struct's members do not.
std::vector<Variable> variables_in(Node scope);
std::vector<Function> functions_in(Node scope);

// What each #define stands for. One that takes arguments has the empty text.
std::map<std::string, std::string> macros_in(std::string_view text);

// A type that is made of numbers: a float4 is four of f32.
struct Numbers {
  Element element;
  int width = 1;
};
std::optional<Numbers> numbers_of(std::string_view type);

}  // namespace warploom::source
