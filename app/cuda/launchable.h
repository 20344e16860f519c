// Whether a GPU would accept a launch.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

struct LaunchAttributes {
  bool is_cooperative = false;
  std::optional<Dim3> cluster;
  std::optional<std::string> packed_arguments;  // in place of a pointer to each
};

// The launch, as yet with no parameters. Throws Failure.
Launch checked_launch(Runtime& runtime, const Function& function, const LaunchShape& shape,
                      const LaunchAttributes& attributes);

}  // namespace warploom::runtime
