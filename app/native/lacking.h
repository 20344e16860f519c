// The parts of CUDA that whole programs cannot use, and how to say so.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::runtime {

// Names what is lacking, if that is why the build failed. Otherwise it gives the compiler's own words.
Message explain_failed_build(const std::string& said);

// C code that defines each of NVIDIA's functions that the linker has missed, or nothing if there is none.
std::string stand_ins_for_undefined(std::string_view said);

// When the program calls such a function.
Message describe_lacking_call(std::string_view name);

}  // namespace warploom::runtime
