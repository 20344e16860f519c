// The text that some code was compiled from.
#pragma once

#include <string>
#include <vector>

#include "gpu/compile/compiler.h"

namespace warploom::app {

struct Sources {
  std::vector<gpu::SourceFile> files;
  std::vector<std::string> defines;  // "NAME=VALUE" or "NAME", as the compiler was given them
  bool may_lack_defines = false;
};

}  // namespace warploom::app
