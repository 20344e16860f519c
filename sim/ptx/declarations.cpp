#include "sim/ptx/declarations.h"

#include <algorithm>
#include <utility>

#include "sim/core/text.h"
#include "sim/ptx/constants.h"
#include "sim/ptx/operands.h"

namespace warploom::ptx {

// The directives before a declared name.
struct Declarations::Attributes {
  Variable variable;
  int vector_length = 1;
  bool has_space = false;
  bool is_register = false;
  bool describes_pointee = false;
  bool is_opaque = false;  // a texture, sampler or surface of the kind that CUDA 12 removed

  RegisterKind register_kind() const { return {variable.type, vector_length, variable.function}; }
};

void Declarations::skip_brackets() {
  lexer_.expect("(");
  for (int depth = 1; depth > 0;) {
    const std::string_view token = lexer_.take().text;
    depth += int(token == "(") - int(token == ")");
  }
}

void Declarations::parse_attribute(std::string_view word, Attributes& attributes) {
  if (word == "align") {
    const int64_t alignment = lexer_.integer();
    if (alignment < 1 || alignment > 1 << 20) lexer_.fail("ptx.alignment"_id);
    if (!attributes.describes_pointee) attributes.variable.alignment = alignment;
  } else if (word == "attribute") {
    skip_brackets();
  } else if (word == "hidden") {
    attributes.variable.is_hidden = true;
  } else if (word == "ptr") {
    attributes.describes_pointee = true;
  } else if (word == "reg") {
    attributes.is_register = attributes.has_space = true;
    attributes.variable.space = Space::param;
  } else if (word == "texref" || word == "samplerref" || word == "surfref") {
    attributes.is_opaque = true;
    attributes.variable.type = Type::b64;
  } else if (word == "v2" || word == "v4" || word == "v8") {
    attributes.vector_length = word[1] - '0';
  } else if (const auto type = type_named(word)) {
    attributes.variable.type = *type;
  } else if (const auto space = space_named(word)) {
    if (!std::exchange(attributes.has_space, true)) attributes.variable.space = *space;
  } else {
    lexer_.fail(Message("ptx.in_declaration"_id, {{"word", word}}));
  }
}

// They may be written apart or run together.
Declarations::Attributes Declarations::parse_attributes(int function) {
  Attributes attributes{{.function = function}};
  while (lexer_.at_directive()) {
    for (const std::string_view word : split(lexer_.take().text.substr(1), '.')) parse_attribute(word, attributes);
  }
  if (!attributes.has_space || (attributes.is_register && function < 0)) lexer_.fail_expecting("ptx.a_declaration"_id);
  return attributes;
}

void Declarations::parse_registers(const Attributes& attributes) {
  const std::string_view name = lexer_.word();
  if (lexer_.accept("<")) {
    scopes_.declare_registers(name, lexer_.integer(), attributes.register_kind());
    lexer_.expect(">");
  } else {
    scopes_.declare_register(name, attributes.register_kind());
  }
}

int Declarations::parse_variable(const Attributes& attributes) {
  constexpr uint64_t kLargestVariable = uint64_t{1} << 34;
  Variable variable = attributes.variable;
  variable.name = lexer_.word();
  variable.bytes = uint64_t(bytes_of(variable.type)) * attributes.vector_length;
  variable.alignment = std::max(variable.alignment, uint32_t(variable.bytes));
  for (; lexer_.accept("["); lexer_.expect("]")) {
    const uint64_t length = lexer_.at("]") ? 0 : parse_whole_constant(lexer_);
    if (length > kLargestVariable / std::max<uint64_t>(variable.bytes, 1)) lexer_.fail("ptx.large_array"_id);
    variable.bytes *= length;
    variable.is_array = true;
  }
  const int index = int(module_.variables.size());
  scopes_.declare(variable.name, Operand::Kind::variable, index);
  if (lexer_.accept("=")) attributes.is_opaque ? lexer_.skip_past("}") : parse_initialiser(lexer_, scopes_, variable);
  variable.bytes = std::max<uint64_t>(variable.bytes, variable.initial.size());
  module_.variables.push_back(std::move(variable));
  return index;
}

void Declarations::parse_statement(int function) {
  const Attributes attributes = parse_attributes(function);
  for (bool more = true; more; more = lexer_.accept(",")) {
    if (attributes.is_register) {
      parse_registers(attributes);
    } else {
      parse_variable(attributes);
    }
  }
  lexer_.expect(";");
}

// A parameter may be a register. It counts as a variable too, but the function's own code sees the register.
std::vector<int> Declarations::parse_parameters(int function) {
  std::vector<int> parameters;
  if (!lexer_.accept("(")) return parameters;
  while (!lexer_.accept(")")) {
    if (!parameters.empty()) lexer_.expect(",");
    const Attributes attributes = parse_attributes(function);
    parameters.push_back(parse_variable(attributes));
    if (attributes.is_register) scopes_.declare_register(module_.variables.back().name, attributes.register_kind());
  }
  return parameters;
}

}  // namespace warploom::ptx
