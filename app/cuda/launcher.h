// Runs a program's launches on the simulator, and keeps each kernel's account.
#pragma once

#include "app/cuda/device_runtime.h"
#include "app/cuda/keeper.h"
#include "app/cuda/repeats.h"
#include "app/cuda/stopwatch.h"
#include "app/cuda/tile_timer.h"

namespace warploom::runtime {

class Launcher {
 public:
  // The GPU would accept the launch. Throws InputError if the program cannot go on after it.
  void launch(Runtime& runtime, Function& function, const Launch& launch, int stream);

 private:
  struct History {
    Stopwatch stopwatch;
    TileTimer tile_timer;
    Repeats repeats;
    Findings findings;
    uint64_t instructions = 0;  // that were simulated, and not repeats
  };
  // Where a launch comes from.
  struct Start {
    int stream;
    uint64_t parent = 0;
    std::optional<double> ready_at;  // if it has one
  };
  struct Done {
    uint64_t number = 0;
    double end = 0;
    std::vector<NestedLaunch> children;
  };
  struct Child {
    NestedLaunch launch;
    uint64_t parent;
  };

  Done run(Runtime& runtime, Function& function, const Launch& launch, const Start& start);
  // Both return when all of the launch's family has ended.
  double run_children(Runtime& runtime, const Function& parent, Done done, int stream, int depth);
  double run_in_streams(Runtime& runtime, const Function& parent, const Done& done, int stream, int depth);
  Done run_child(Runtime& runtime, const Function& parent, const NestedLaunch& child, const Start& start);

  // These also give the event its cycles.
  Trace run_or_repeat(Runtime& runtime, const Function& function, const Launch& launch, const Start& start,
                      Journal& journal, HostEvent& event);
  Trace run_tiles(Runtime& runtime, const Function& function, const Launch& launch, Journal& journal, HostEvent& event);
  Trace run_threads(Runtime& runtime, const Function& function, const Launch& launch, const Start& start,
                    Journal& journal, HostEvent& event);
  Trace simulate(Runtime& runtime, const PreparedKernel& kernel, const Launch& launch, launch::Options options,
                 HostEvent& event);
  // Adds the launch to its kernel's record. Returns whether it showed a new error.
  bool account(Runtime& runtime, const Trace& trace, HostEvent& event);

  std::deque<History> histories_;  // as Record::kernels
  uint64_t instructions_ = 0;      // the sum of theirs
  Keeper keeper_;
};

}  // namespace warploom::runtime
