// A scenario's source may be Python, whose compiled code lies beside it: see app/run/python_code.h.
#pragma once

#include <string>
#include <string_view>

namespace warploom::app {

inline bool is_python(std::string_view path) { return path.ends_with(".py"); }
inline std::string compiled_path_of(const std::string& script) { return script + ".compiled"; }

}  // namespace warploom::app
