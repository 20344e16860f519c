// A first scenario for a bare source. It follows the source's own launch where there is one, and is
// otherwise guessed from the kernel's signature. It is a start to edit.
#pragma once

#include <string>
#include <string_view>

#include "app/guess/draft.h"

namespace warploom::app {

// With no kernel named, it takes the first that the source launches, or else has. Throws InputError if there is none.
// `host_code` is where to look for the launch, if not in the source.
Draft guess_launch(const std::string& file, std::string_view source, const std::string& kernel,
                   std::string_view host_code = {});

inline std::string guess_scenario(const std::string& file, std::string_view source, const std::string& kernel) {
  return guess_launch(file, source, kernel).to_toml();
}

}  // namespace warploom::app
