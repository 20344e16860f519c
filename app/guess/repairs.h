// What a tutorial leaves out of its code, or takes liberties with, and a compiler does not forgive.
#pragma once

#include <string>
#include <string_view>

namespace warploom::app {

// For statements that are not yet in a kernel, and for kernels. It gives an empty branch something to do, makes a call
// of a lone name such as `A;`, and gives a repeated declaration a scope, or a repeated kernel a name, of its own.
std::string with_gaps_filled(std::string_view text, bool is_loose);

// For kernels. It defines the functions that they call and lack, and fills shared arrays that they read first.
std::string with_stand_ins(std::string_view source);

// An optimiser would remove a result that nothing uses, or a branch that is there to be looked at.
bool loses_its_point_if_optimised(std::string_view source, const std::string& kernel);

}  // namespace warploom::app
