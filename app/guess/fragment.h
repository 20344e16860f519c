// Makes something that runs out of what tutorials print: bare statements, or a kernel among scraps of host code.
#pragma once

#include "app/guess/draft.h"

namespace warploom::app {

struct Fragment {
  std::string source;       // with any host code turned into comments
  bool is_wrapped = false;  // we made its kernel, whose parameters are the names that it did not declare
};

// Throws InputError if the text holds no code.
Fragment complete_fragment(const std::string& file, std::string_view text);

// `source` was made of `pasted`, whose host code may say how it is launched. Throws InputError.
Draft guess_for_fragment(const std::string& file, const std::string& source, const std::string& kernel,
                         std::string_view pasted);

// A wrapped source, with its kernel's parameters as the draft now has them.
std::string with_parameters(const std::string& source, const Draft& draft);

}  // namespace warploom::app
