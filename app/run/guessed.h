// What is still a guess in a scenario that Warploom wrote.
#pragma once

#include <string>
#include <vector>

#include "app/scenario/scenario.h"
#include "sim/trace/finding.h"

namespace warploom::app {

// The keys, parameters and inputs that are marked so, each once.
std::vector<std::string> guesses_in(const Plan& plan);

// Adds a sentence to each finding that a wrong guess could have caused, so that it does not just blame the kernel.
void admit_guesses(const Plan& plan, std::vector<Finding>& findings);

}  // namespace warploom::app
