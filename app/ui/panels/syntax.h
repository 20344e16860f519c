// Colours for CUDA, PTX and machine code.
#pragma once

#include <string_view>
#include <vector>

#include "app/ui/kit/theme.h"

namespace warploom::ui {

// Each line is coloured by itself, so the inside of a long comment looks like code.
std::vector<std::pair<std::string_view, Colour>> coloured(std::string_view line, const Theme& theme);

// The opcode, the operands and the numbers of one instruction.
std::vector<std::pair<std::string_view, Colour>> coloured_instruction(std::string_view line, const Theme& theme);

}  // namespace warploom::ui
