// What a C++ compiler would do for a teacher's main() that launched a student's kernel.
#pragma once

#include "app/run/code.h"

namespace warploom::app {

// `kernel` with arguments, if the source makes a template of it: those that it gives itself, or else `element`'s type.
std::string with_template_arguments(const std::string& kernel, const std::string& source, Element element);

// An integer or a float takes the size of its parameter, as `int n` does for `size_t n`, if that can hold it.
Job with_scalars_converted(Job job, const Code& code);

}  // namespace warploom::app
