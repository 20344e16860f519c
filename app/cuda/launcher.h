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

  // Also gives the event its cycles.
  Trace simulate(Runtime& runtime, const PreparedKernel& kernel, const Launch& launch, launch::Options options,
                 HostEvent& event);
  // Adds the launch to its kernel's record. Returns whether it showed a new error.
  bool account(Runtime& runtime, const Trace& trace, HostEvent& event);

  std::vector<History> histories_;  // as Record::kernels
  Keeper keeper_;
};

}  // namespace warploom::runtime
