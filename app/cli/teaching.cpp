#include <algorithm>

#include "app/cli/options.h"
#include "app/cli/performer.h"
#include "app/cli/terminal.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

std::vector<host::Path> scenarios_in(const host::Path& path) {
  if (!is_directory(path)) return {path};
  std::vector<host::Path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.path().extension() == ".toml") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

// A recording keeps only the measurements. The simulation is made again from its code whenever it is opened.
void record(const Request& request, const host::Path& path) {
  if (path.extension() != ".toml")
    refuse("{} is not a scenario. For one measurement of it, use `run --gpu --save`", path.string());
  TerminalProgress progress;
  Performer performer(request, path, progress.get());
  const Scenario& scenario = *performer.opened().scenario;
  std::vector<Settings> wanted{{}};
  std::ranges::transform(scenario.steps, std::back_inserter(wanted), &TourStep::settings);
  std::ranges::transform(scenario.cases, std::back_inserter(wanted), &Case::settings);
  std::vector<Run> runs;
  for (const Settings& changes : wanted) {
    if (std::ranges::count(runs, scenario.settings_with(changes), &Run::settings) > 0) continue;
    Run& run = runs.emplace_back(performer.perform(changes));
    if (!performer.gpu_problem().empty())
      throw gpu::GpuError(fmt::format("{}: {}", path.string(), performer.gpu_problem()));
    run.main.simulated = nullptr;
    for (std::optional<Sides>* sides : {&run.twin, &run.beneath}) {
      if (*sides) (*sides)->simulated = nullptr;
      if (*sides && !(*sides)->measured) sides->reset();
    }
  }
  if (!request.compiler.prepares) save_runs(recording_path(path), runs);
  print(fmt::format("{}: {} {}\n", path.string(), request.compiler.prepares ? "compiled" : "recorded",
                    counted(runs.size(), "setting")));
}

int record_command(Request& request) {
  request.measures = true;
  request.looks_beneath = true;
  for (const host::Path& path : scenarios_in(request.file)) record(request, path);
  return kFine;
}

}  // namespace

void describe_teaching(CLI::App& app, Request& request) {
  CLI::App& record =
      add_command(app, request, "record", "Measure the settings that a scenario lists, and keep them beside it",
                  "A scenario, or a folder of them", record_command);
  record.add_flag("--prepare", request.compiler.prepares, "Only compile what that needs")->group(kRealGpu);
  add_run_options(record, request);
}

}  // namespace warploom::app
