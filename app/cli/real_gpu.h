// This computer's GPU, for `exec --gpu`. If it cannot serve, the simulation is not lost: it only has no measured side.
#pragma once

#include "app/program/program_trace.h"
#include "app/terminal/request.h"

namespace warploom::app {

class RealGpu {
 public:
  // Looks for one only if the request asks for it.
  RealGpu(const Request& request, const gpu::Compiler& compiler, Progress& progress);

  // Gives the trace what `run` measures, unless there is no GPU or the simulation found a danger to it.
  void measure(ProgramTrace& trace, bool is_forced, const std::function<MeasuredProgram()>& run);

  std::optional<Profile> profile;
  Message problem;

 private:
  std::string name_;
};

}  // namespace warploom::app
