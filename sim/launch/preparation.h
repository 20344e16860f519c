// What is worked out once for all of a kernel's launches.
#pragma once

#include <atomic>
#include <mutex>

#include "sim/checks/origins.h"
#include "sim/checks/survey.h"
#include "sim/costs/flops.h"
#include "sim/exec/program.h"
#include "sim/kernel/unrolled_loops.h"
#include "sim/launch/writable.h"
#include "sim/timing/clock_use.h"
#include "sim/timing/polls.h"

namespace warploom::timing {
class Navigator;
}

namespace warploom::launch {

struct Preparation {
  explicit Preparation(const Kernel& kernel)
      : program(exec::decode(kernel)),
        origins(kernel),
        survey(kernel),
        clock_use(kernel),
        unrolled_loops(kernel),
        writes(kernel),
        mask_meter(*kernel.module, kernel.flow),
        polls(kernel) {}

  exec::Program program;
  checks::Origins origins;
  checks::Survey survey;
  timing::ClockUse clock_use;
  UnrolledLoops unrolled_loops;
  WriteForecast writes;
  costs::MaskMeter mask_meter;  // that has counted nothing yet
  timing::Polls polls;

  // It learns its way round the machine code as it goes. A launch takes it, and puts it back at its end.
  mutable std::mutex navigators_mutex;
  mutable std::shared_ptr<timing::Navigator> spare_navigator;

  // Short cuts that have failed for it, and would likely only waste time again. They change no result.
  mutable std::atomic<bool> needs_shared_checked = false;
  mutable std::atomic<bool> needs_global_checked = false;
};

}  // namespace warploom::launch
