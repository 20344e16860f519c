// Reads the declarations of PTX's variables, parameters and registers.
#pragma once

#include "sim/ptx/lexer.h"
#include "sim/ptx/scopes.h"

namespace warploom::ptx {

class Declarations {
 public:
  Declarations(Module& module, Lexer& lexer, Scopes& scopes) : module_(module), lexer_(lexer), scopes_(scopes) {}

  // `function` is the one that they belong to, or -1.
  void parse_statement(int function);
  std::vector<int> parse_parameters(int function);
  void skip_brackets();

 private:
  struct Attributes;

  Attributes parse_attributes(int function);
  void parse_attribute(std::string_view word, Attributes& attributes);
  void parse_registers(const Attributes& attributes);
  int parse_variable(const Attributes& attributes);

  Module& module_;
  Lexer& lexer_;
  Scopes& scopes_;
};

}  // namespace warploom::ptx
