// A whole program's figures and findings, for people and for scripts. docs/programs.md describes both.
#pragma once

#include "app/program/program_trace.h"

namespace warploom::app {

Message summary_of(const ProgramTrace& trace);
std::string to_json(const ProgramTrace& trace);

}  // namespace warploom::app
