#include "app/cli/commands.h"
#include "app/files/overwriting.h"
#include "app/installed/installed.h"
#include "app/run/calibration.h"
#include "app/terminal/terminal.h"
#include "gpu/measure/obstacles.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

constexpr int kPasses = 3;  // each benchmark leans a little on figures that later ones settle

}  // namespace

int calibrate_command(Request& request) {
  require_safe_to_write({{request.output, Output::Kind::profile}});
  TerminalProgress progress(request.terminal_language());
  const gpu::Compiler compiler(installed_toolkit(), request.compiler);
  std::optional<gpu::Worker> worker;
  if (!request.compiler.prepares) worker.emplace(request.worker, progress.get());
  if (worker) gpu::require_measurable(*worker, compiler);
  Profile gpu = worker && request.model.empty() ? profile_for(worker->name(), worker->properties())
                                                : load_profile(request.model.empty() ? kDefaultModel : request.model);
  std::vector<std::pair<Benchmark, double>> benchmarks;
  for (const os::Path& path : benchmark_paths(os::data_folder() / "assets" / "calibration")) {
    Benchmark benchmark(path, gpu, compiler, progress.get());
    const double cycles = worker ? benchmark.measure(*worker) : 0;
    benchmarks.emplace_back(std::move(benchmark), cycles);
  }
  if (!worker) return kFine;

  for (int pass = 0; pass < kPasses; ++pass) {
    for (const auto& [benchmark, cycles] : benchmarks) {
      fit_figure(gpu, benchmark.figure(), cycles, [&](const Profile& trial) { return benchmark.simulate(trial); });
    }
  }
  std::map<std::string, std::string> remarks;
  for (const auto& [benchmark, cycles] : benchmarks) {
    remarks[benchmark.figure()] =
        fmt::format("calibrated: {:.0f} cycles measured, {:.0f} modelled", cycles, benchmark.simulate(gpu));
  }
  gpu.standing = Message("standing.calibrated"_id, {{"gpu", worker->name()}}).english();
  os::write_file(request.output, to_toml(gpu, remarks));
  print(request.say({"command.wrote_profile"_id,
                     {{"file", request.output.string()}, {"folder", (os::settings_folder() / "gpus").string()}}}) +
        '\n');
  return kFine;
}

}  // namespace warploom::app
