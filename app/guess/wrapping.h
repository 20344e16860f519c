// Makes a kernel of loose statements.
#pragma once

#include <string>
#include <string_view>

namespace warploom::app {

// Its parameters follow.
inline constexpr std::string_view kWrappedHead = "__global__ void pasted(";

// Host code becomes comments, and what the statements use without declaring is declared. Empty if there is no code.
std::string wrapped_in_a_kernel(std::string_view text);

}  // namespace warploom::app
