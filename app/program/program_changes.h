// What differs between two runs of a whole program: its totals, each kernel's cycles, its output and its findings.
#pragma once

#include "app/program/program_trace.h"
#include "app/run/changes.h"

namespace warploom::app {

Changes changes_between(const ProgramTrace& a, const ProgramTrace& b);

}  // namespace warploom::app
