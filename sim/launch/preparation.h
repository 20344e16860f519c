// What is worked out once for all of a kernel's launches.
#pragma once

#include "sim/checks/origins.h"
#include "sim/checks/survey.h"
#include "sim/exec/program.h"

namespace warploom::launch {

struct Preparation {
  explicit Preparation(const Kernel& kernel) : program(exec::decode(kernel)), origins(kernel), survey(kernel) {}

  exec::Program program;
  checks::Origins origins;
  checks::Survey survey;
};

}  // namespace warploom::launch
