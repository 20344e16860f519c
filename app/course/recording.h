// What a lesson's recording keeps of a run. It is fetched and unpacked before the lesson opens, so it must be small.
#pragma once

#include "app/course/quoting.h"

namespace warploom::app {

// Only the measurements, for the simulation is made again from their code. Each keeps the lanes' steps in the blocks
// that the lesson selects, and in as many others as fit into `detail_bytes`.
Run as_recording(Run run, uint64_t detail_bytes);
// None at a setting that a lesson only quotes or charts.
uint64_t detail_bytes_for(const Run& run);

// Its defaults, its steps and its cases.
std::vector<Case> cases_of(const Scenario& scenario);

// What the lesson needs, beyond the code in `cases.recorded`, to be shown with no compiler: the code of settings that
// no GPU may run, that for other GPU models, and the debugger's. The runner must be new. Throws what Runner does.
std::vector<std::shared_ptr<const Code>> spare_codes_for(const CaseRunner& cases);

}  // namespace warploom::app
