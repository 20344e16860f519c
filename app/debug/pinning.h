// Even under -G the compiler keeps variables in registers, drops assignments that nothing uses, and says nothing of
// __shared__ variables. A debugger that believed it would show stale values. So the source is given pins: a volatile
// read of each variable, which forces it into the thread's own memory. No line moves, and the pins are taken out of the
// PTX again before it runs.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "app/run/sources.h"
#include "sim/ptx/debug_info.h"
#include "sim/source/syntax.h"

namespace warploom::debug {

// Variables of our own, by which the compiler tells us of what it would leave out. The user's name follows.
inline constexpr std::string_view kAddressOf = "__warploom_address_of_";  // a __shared__ or static variable
inline constexpr std::string_view kValueOf = "__warploom_value_of_";  // a template's parameter, or a structured binding

std::string with_pins(const std::string& source);
// The compiler forgets where a variable is once a reference is bound to it. Its pin still says.
void locate_by_pins(const ptx::Module& module, const app::Sources& sources, ptx::DebugInfo& info);
void remove_pins(ptx::Module& module);

// For each line that only continues a statement, the line on which the statement starts.
std::map<int, int> continued_lines(source::Node root);

}  // namespace warploom::debug
