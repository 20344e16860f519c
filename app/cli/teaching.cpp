#include "app/cli/teaching.h"

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/performer.h"
#include "app/course/course.h"
#include "app/course/proof.h"
#include "app/files/scenario_file.h"
#include "app/installed/installed.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// Of a folder's scenarios, only the lessons: those with steps or with cases.
std::vector<os::Path> lessons_in(const os::Path& path) {
  std::vector<os::Path> paths;
  if (is_playlist(path)) {
    for (const Playlist::Stop& stop : load_playlist(path).stops) {
      if (std::ranges::count(paths, stop.lesson) == 0) paths.push_back(stop.lesson);
    }
    return paths;
  }
  if (!is_directory(path) && path.extension() != ".toml")
    refuse("{} is not a scenario, a playlist or a folder. To measure it once, use `run --gpu --save`", path.string());
  if (!is_directory(path)) return {path};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.path().extension() != ".toml") continue;
    const std::shared_ptr<const Scenario> scenario = load_scenario(entry.path());
    if (!scenario->steps.empty() || !scenario->cases.empty()) paths.push_back(entry.path());
  }
  if (paths.empty()) refuse("{} holds no scenario with steps, cases or a `record` list", path.string());
  std::ranges::sort(paths);
  return paths;
}

// Its defaults, its steps and its cases.
std::vector<Case> cases_of(const Scenario& scenario) {
  std::vector<Case> all(1);
  all.insert(all.end(), scenario.steps.begin(), scenario.steps.end());
  all.insert(all.end(), scenario.cases.begin(), scenario.cases.end());
  return all;
}

// A recording keeps only the measurements. The simulation is made again from its code whenever it is opened.
void drop_simulation(Run& run) {
  run.main.simulated = nullptr;
  for (std::optional<Sides>* sides : {&run.twin, &run.beneath}) {
    if (*sides) (*sides)->simulated = nullptr;
    if (*sides && !(*sides)->measured) sides->reset();
  }
}

// A case that names a model needs that architecture's code, wherever it was measured. Its simulation carries it.
void add_other_models(const Request& request, Progress* progress, std::vector<Run>& runs) {
  const Scenario& scenario = *runs.front().scenario;
  for (const Case& of : cases_of(scenario)) {
    if (of.model.empty()) continue;
    const Profile gpu = model_of(scenario, of, {});
    const Settings settings = settings_of(scenario, of, gpu);
    const auto has_code = [&](const Run& it) {
      return it.settings == settings && it.gpu.architecture == gpu.architecture;
    };
    if (std::ranges::any_of(runs, has_code)) continue;
    Runner runner({installed_toolkit(), request.compiler});
    RunOptions options = request.run;
    options.changes = settings;
    options.simulation.progress = progress;
    runs.push_back(runner.simulate(runs.front().scenario, gpu, options));
  }
}

void record(Request request, const os::Path& path) {
  request.measures = request.looks_beneath = true;
  request.run.simulation.timing = launch::Timing::off;
  TerminalProgress progress;
  Performer performer(request, path, progress.get());
  const Scenario& scenario = *performer.opened().scenario;
  const Profile gpu = performer.real_gpu();
  std::vector<Settings> visited;
  std::vector<Run> runs;
  for (const Case& of : cases_of(scenario)) {
    const Settings settings = settings_of(scenario, of, gpu);
    if (std::ranges::count(visited, settings) > 0) continue;
    Run run = performer.perform(visited.emplace_back(settings));
    if (!run.main.measured && !request.compiler.prepares) {
      const std::string problem =
          fmt::format("{}, {}: {}", path.string(), describe_settings(run), performer.gpu_problem());
      if (request.force || !reason_not_to_measure(run)) throw gpu::GpuError(problem);
      print_error(problem);
      continue;
    }
    drop_simulation(runs.emplace_back(std::move(run)));
  }
  if (runs.empty()) throw gpu::GpuError(path.string() + ": none of its settings could be measured");
  const size_t measured = runs.size();
  add_other_models(request, progress.get(), runs);
  if (!request.compiler.prepares) save_runs(recording_path(path), runs);
  print(fmt::format("{}: {} {}\n", path.string(), request.compiler.prepares ? "compiled" : "recorded",
                    counted(measured, "setting")));
}

int record_command(Request& request) {
  for (const os::Path& path : lessons_in(request.file)) record(request, path);
  return kFine;
}

// Compiles a lesson into the cache, and says whether all that can be recorded has been.
bool warm_up(const Request& request, const os::Path& path) {
  TerminalProgress progress;
  const OpenLesson lesson(request, path, progress.get());
  CaseRunner cases = lesson.cases();
  cases.options.simulation.timing = launch::Timing::off;
  bool is_recorded = true;
  for (const Case& of : cases_of(lesson.scenario())) {
    const Run run = cases.run(of, true);
    is_recorded &= run.main.measured || reason_not_to_measure(run);
  }
  return is_recorded;
}

// A lesson that cannot be recorded does not keep the rest from being compiled.
int rehearse_command(Request& request) {
  int status = kFine;
  for (const os::Path& path : lessons_in(request.file)) {
    try {
      if (!warm_up(request, path) || request.measures) record(request, path);
      print(fmt::format("{}: ready\n", path.string()));
    } catch (const gpu::GpuError& error) {
      print_error(fmt::format("{}: compiled, but not recorded: {}", path.string(), error.what()));
      status = kNoGpu;
    }
  }
  return status;
}

int prove_command(Request& request) {
  bool all_hold = true;
  for (const os::Path& path : lessons_in(request.file)) {
    std::optional<TerminalProgress> progress(std::in_place);
    OpenLesson lesson(request, path, progress->get());
    lesson.use_recorded_code();
    const std::vector<Tested> results = prove(lesson.cases());
    progress.reset();
    print(path.string() + "\n");
    for (const Tested& result : results) {
      print(fmt::format("  {}  {}\n", result.holds ? "holds" : "FAILS", result.text.english()));
      all_hold &= result.holds;
    }
  }
  return all_hold ? kFine : kKernelHasError;
}

}  // namespace

OpenLesson::OpenLesson(const Request& request, const os::Path& path, Progress* progress)
    : opened_(path, request.most_trace_bytes),
      runner_({installed_toolkit(), request.compiler}),
      recorded_(path.extension() == ".toml" && exists(recording_path(path))
                    ? load_runs(recording_path(path), request.most_trace_bytes)
                    : opened_.saved),
      cases_{opened_.scenario, runner_, recorded_, opened_.profile(request.model), request.run} {
  cases_.options.simulation.progress = progress;
}

void OpenLesson::use_recorded_code() {
  for (const Run& saved : recorded_) runner_.adopt(saved);
}

void describe_teaching(CLI::App& app, Request& request) {
  constexpr const char* kLessons = "A scenario, a playlist, or a folder of lessons";
  constexpr const char* kForce = "Also the settings that go out of bounds or hang in the simulator";
  CLI::App& record =
      add_command(app, request, "record", "Measure the settings that a scenario lists, and keep them beside it",
                  kLessons, record_command);
  record.add_flag("--prepare", request.compiler.prepares, "Only compile what that needs")->group(kRealGpu);
  record.add_flag("--force", request.force, kForce)->group(kRealGpu);
  add_run_options(record, request);

  CLI::App& rehearse =
      add_command(app, request, "rehearse", "Compile all that a lecture needs, and record what it lacks", kLessons,
                  rehearse_command);
  rehearse.add_flag("--gpu", request.measures, "Record everything again")->group(kRealGpu);
  rehearse.add_flag("--force", request.force, kForce)->group(kRealGpu);
  add_run_options(rehearse, request);

  add_run_options(add_command(app, request, "prove", "Hold a lesson's claims against its simulation and its recording",
                              kLessons, prove_command),
                  request);

  const auto with_pictures = std::make_shared<bool>(true);
  CLI::App& page = add_command(app, request, "export", "Write a lesson, a playlist or a run as one web page",
                               "A scenario, a playlist, a source or a trace",
                               [with_pictures](Request& it) { return export_command(it, *with_pictures); });
  page.add_option("--html", request.output, "The page")->required()->type_name("OUT.html");
  page.add_flag("--no-pictures{false}", *with_pictures, "For a machine with no display");
  add_language(page, request);
  add_run_options(page, request);
}

}  // namespace warploom::app
