// Analyses and views take a trace's indices on trust. These make sure that one from a file deserves it.
#pragma once

#include "app/workspace/run.h"

namespace warploom::app {

// Both throw InputError.
void validate(const Side& side);
void validate(const Run& run);

}  // namespace warploom::app
