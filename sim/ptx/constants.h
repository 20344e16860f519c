// Works out PTX's constant expressions, which have C's operators on 64-bit integers and doubles.
#pragma once

#include "sim/ptx/lexer.h"
#include "sim/ptx/module.h"

namespace warploom::ptx {

// An operand of the kind integer, f32 or f64.
Operand parse_constant(Lexer& lexer);
int64_t parse_whole_constant(Lexer& lexer);

}  // namespace warploom::ptx
