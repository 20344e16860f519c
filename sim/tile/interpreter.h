// Runs a Tile C++ kernel with no GPU: one block after another, and one whole tile at a time.
#pragma once

#include <map>

#include "sim/core/progress.h"
#include "sim/kernel/kernel.h"
#include "sim/tile/module.h"
#include "sim/trace/observer.h"

namespace warploom::tile {

using Sources = std::map<std::string, std::string_view>;  // by file name
using Globals = std::map<std::string, uint64_t>;          // addresses, by symbol

// Allocates and initialises the module's variables.
Globals place_globals(const Module& module, Device& device);

struct LaunchState {
  const Module& module;
  const Function& kernel;
  const Launch& launch;
  Device& device;
  const Sources& sources;
  const Globals& globals;
  Observers& observers;
  uint64_t instruction_budget;  // for each block, as if 32 cells made one
  Progress* progress;
};

struct Outcome {
  bool ran_to_end = true;
  std::vector<Finding> findings;
  std::string printed;
};

Outcome interpret(const LaunchState& state);

}  // namespace warploom::tile
