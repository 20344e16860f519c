// Holds a submission's figures to a task's limits.
#pragma once

#include "app/marking/task.h"
#include "app/marking/trial.h"
#include "app/marking/verdict.h"

namespace warploom::app {

// The trial's figures. It is run again with timing only if a limit needs a figure that it lacks.
Settings figures_for(const std::vector<FigureLimit>& limits, const Trial& trial, const Settings& parameters);

// A limit's expressions see `names`. Throws InputError for one that is not among them.
Verdict hold_to(const FigureLimit& limit, const Settings& names, const Side& side);

}  // namespace warploom::app
