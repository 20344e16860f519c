// Just enough of an x86-64 processor for the whole-number arithmetic that the tile compiler leaves to the host. The
// code is interpreted, and never run, for it may have come in a trace from anyone.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace warploom::tile {

// Calls a function with up to six arguments. An address is a place in `memory`, whose end serves as the stack.
// Throws InputError for an instruction that is not known, an address outside the memory, or too long a run.
void call_x86(std::string_view code, std::span<const uint64_t> arguments, std::string& memory);

}  // namespace warploom::tile
