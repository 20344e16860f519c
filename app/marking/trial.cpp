#include "app/marking/trial.h"

#include "app/workspace/figures.h"
#include "sim/tile/interpreter.h"

namespace warploom::app {

Trial::Trial(const Job& job, std::shared_ptr<const Code> code, timing::Profile gpu, exec::Options options)
    : job_(job),
      gpu_(std::move(gpu)),
      options_(std::move(options)),
      placed_(std::make_unique<PlacedInputs>(bind(job, *code), code->threads ? code->threads->module.get() : nullptr)) {
  tile::Sources sources;
  for (const gpu::SourceFile& file : job_.request.files) sources[file.name] = file.text;
  Trace trace =
      code->tiles != nullptr
          ? tile::interpret(*code->tile_module, *code->tiles, placed_->launch, placed_->device, options_, sources)
          : exec::simulate(*code->threads, placed_->launch, placed_->device, gpu_, options_);
  rank(trace.findings);
  side_ = std::make_shared<const Side>(std::move(code), std::move(trace));
}

Settings Trial::figures() const { return figures_of({.gpu = gpu_, .main = {.simulated = side_}}); }

}  // namespace warploom::app
