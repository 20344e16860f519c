// To use TMA, the tile compiler adds parameters after a kernel's own: tensor maps, and room in which blocks can make
// more. It also puts a function for the host in the cubin, which the driver calls to fill them in. We do the same.
#pragma once

#include "app/run/code.h"

namespace warploom::app {

// The function's machine code. Empty if the kernel has none.
std::string host_function_in(std::string_view cubin, const std::string& symbol);

// The room is a last buffer, which is no part of the results. Throws InputError.
void fill_hidden_parameters(const Code& code, Inputs& inputs);

}  // namespace warploom::app
