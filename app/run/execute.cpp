#include "app/run/execute.h"

#include "sim/launch/launch.h"
#include "sim/launch/tiles.h"

namespace warploom::app {

Trace execute(const Job& job, const Code& code, PlacedInputs& placed, const Profile& gpu,
              const launch::Options& options) {
  if (code.tiles == nullptr) return launch::simulate(*code.threads, placed.launch, placed.device, gpu, options);
  tile::Sources sources;
  for (const gpu::SourceFile& file : job.request.files) sources[file.name] = file.text;
  return launch::interpret(*code.tile_module, *code.tiles, placed.launch, placed.device, options, sources);
}

}  // namespace warploom::app
