#include "app/marking/trial.h"

#include "app/run/execute.h"
#include "app/run/figures.h"

namespace warploom::app {

Trial::Trial(const Job& job, std::shared_ptr<const Code> code, Profile gpu, launch::Options options)
    : job_(job),
      gpu_(std::move(gpu)),
      options_(std::move(options)),
      placed_(std::make_unique<PlacedInputs>(bind(job, *code), code->threads ? code->threads->module.get() : nullptr)) {
  BusiestFinder finder;
  launch::Options watched = options_;
  watched.onlookers.push_back(&finder);
  Trace trace = execute(job_, *code, *placed_, gpu_, watched);
  busiest_ = finder.busiest;
  rank(trace.findings);
  side_ = std::make_shared<const Side>(std::move(code), std::move(trace));
}

Settings Trial::figures() const { return figures_of({.gpu = gpu_, .main = {.simulated = side_}}); }

}  // namespace warploom::app
