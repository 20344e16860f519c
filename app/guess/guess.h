// A first launch for a bare source, from its text alone. It follows the source's own launch where there is one, and is
// otherwise guessed from the kernel's signature. mend.h makes it better, where there is a compiler.
#pragma once

#include <string>
#include <string_view>

#include "app/guess/draft.h"
#include "app/scenario/scenario.h"

namespace warploom::app {

// With no kernel named, it takes the first that the source launches, or else has. Throws InputError if there is none.
// `pasted` is where to look for the launch, if not in the source.
Draft guess_launch(const std::string& file, std::string_view source, const std::string& kernel,
                   std::string_view pasted = {});

// The same for a file with its headers, which are also looked for in the usual folders nearby.
Draft guess_for_file(const std::string& file, const FileReader& read, const std::string& kernel);

}  // namespace warploom::app
