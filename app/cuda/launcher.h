// Runs a program's launches on the simulator, each in full, and keeps each kernel's account.
#pragma once

#include "app/cuda/keeper.h"
#include "app/cuda/stopwatch.h"

namespace warploom::runtime {

class Launcher {
 public:
  // The GPU would accept the launch. Throws InputError if the program cannot go on after it.
  void launch(Runtime& runtime, Function& function, const Launch& launch, int stream);

 private:
  struct History {
    Stopwatch stopwatch;
    Findings findings;
  };

  // Adds the launch to its kernel's record, and its cycles to the event. Returns whether it showed a new error.
  bool account(Runtime& runtime, const Launch& launch, const Trace& trace, bool was_timed, HostEvent& event);

  std::vector<History> histories_;  // as Record::kernels
  Keeper keeper_;
};

}  // namespace warploom::runtime
