// What is worked out once for all of a kernel's launches.
#pragma once

#include "sim/checks/origins.h"
#include "sim/checks/survey.h"
#include "sim/exec/program.h"
#include "sim/kernel/unrolled_loops.h"
#include "sim/launch/writable.h"
#include "sim/timing/clock_use.h"

namespace warploom::launch {

struct Preparation {
  explicit Preparation(const Kernel& kernel)
      : program(exec::decode(kernel)),
        origins(kernel),
        survey(kernel),
        clock_use(kernel),
        unrolled_loops(kernel),
        writes(kernel) {}

  exec::Program program;
  checks::Origins origins;
  checks::Survey survey;
  timing::ClockUse clock_use;
  UnrolledLoops unrolled_loops;
  WriteForecast writes;
};

}  // namespace warploom::launch
