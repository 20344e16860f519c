// Reads the values in PTX text: an instruction's operands and a variable's initialiser.
#pragma once

#include "sim/ptx/lexer.h"
#include "sim/ptx/scopes.h"

namespace warploom::ptx {

Operand parse_operand(Lexer& lexer, Scopes& scopes, Opcode opcode);

// Appends to variable.initial and variable.pointers.
void parse_initialiser(Lexer& lexer, Scopes& scopes, Variable& variable);

// The bits that a constant has when an instruction or a variable of this type uses it.
uint64_t bits_as(const Operand& constant, Type type);

}  // namespace warploom::ptx
