#include "app/cli/teaching.h"

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/performer.h"
#include "app/course/course.h"
#include "app/course/proof.h"
#include "app/course/recording.h"
#include "app/files/overwriting.h"
#include "app/files/scenario_file.h"
#include "app/installed/installed.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"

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
  if (!is_directory(path) && path.extension() != ".toml") refuse("teaching.not_a_lesson"_id, {{"file", path.string()}});
  if (!is_directory(path)) return {path};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.path().extension() != ".toml") continue;
    const std::shared_ptr<const Scenario> scenario = load_scenario(entry.path());
    if (!scenario->steps.empty() || !scenario->cases.empty()) paths.push_back(entry.path());
  }
  if (paths.empty()) refuse("teaching.no_lessons"_id, {{"folder", path.string()}});
  std::ranges::sort(paths);
  return paths;
}

// `runs` get the rest of the code that their lesson needs, and are its recording from then on.
void save_recording(const Request& request, const os::Path& path, const std::shared_ptr<const Scenario>& lesson,
                    std::vector<Run> runs, Progress* progress) {
  for (Run& run : runs) run.spare_codes.clear();
  Runner runner({installed_toolkit(), request.compiler});
  RunOptions options = request.run;
  options.simulation.progress = progress;
  runs.front().spare_codes = spare_codes_for({lesson, runner, runs, runs.front().gpu, options});
  if (!request.compiler.prepares) os::write_file(recording_path(path), pack_runs(runs, Packing::tight));
}

// Measurements stay as they are. With none, a simulation stands in the file, which must hold a run.
void record_code(Request request, const os::Path& path) {
  request.run.simulation.timing = launch::Timing::off;
  TerminalProgress progress(request.terminal_language());
  const OpenLesson lesson(request, path, progress.get());
  require_safe_to_write({{recording_path(path), Output::Kind::recording}}, files_of(lesson.scenario()));
  std::vector<Run> runs = lesson.cases().recorded;
  std::erase_if(runs, [](const Run& it) { return !it.main.measured; });
  if (runs.empty()) runs.push_back(lesson.cases().run({}));
  save_recording(request, path, lesson.opened().scenario, std::move(runs), progress.get());
  print(request.say({"teaching.code_kept"_id, {{"file", path.string()}}}) + '\n');
}

void record(Request request, const os::Path& path) {
  request.measures = request.looks_beneath = true;
  request.run.simulation.timing = launch::Timing::off;
  TerminalProgress progress(request.terminal_language());
  Performer performer(request, path, progress.get());
  const Scenario& scenario = *performer.opened().scenario;
  performer.require_safe({{recording_path(path), Output::Kind::recording}});
  const Profile gpu = performer.real_gpu();
  std::vector<Settings> visited;
  std::vector<Run> runs;
  for (const Case& of : cases_of(scenario)) {
    const Settings settings = settings_of(scenario, of, gpu);
    if (std::ranges::count(visited, settings) > 0) continue;
    Run run = performer.perform(visited.emplace_back(settings));
    if (!(run.main.measured && performer.has_gpu()) && !request.compiler.prepares) {
      const Message problem(
          "teaching.at_settings"_id,
          {{"file", path.string()}, {"settings", describe_settings(run)}, {"problem", performer.gpu_problem()}});
      if (request.force || !reason_not_to_measure(run)) throw gpu::GpuError(problem);
      print_error(request.say(problem));
      continue;
    }
    runs.push_back(as_recording(run, detail_bytes_for(run)));
  }
  if (runs.empty()) throw gpu::GpuError({"teaching.nothing_measured"_id, {{"file", path.string()}}});
  save_recording(request, path, performer.opened().scenario, runs, progress.get());
  print(request.say({request.compiler.prepares ? "teaching.compiled"_id : "teaching.recorded"_id,
                     {{"file", path.string()}, {"settings", runs.size()}}}) +
        '\n');
}

int record_command(Request& request, bool is_code_only) {
  for (const os::Path& path : lessons_in(request.file))
    is_code_only ? record_code(request, path) : record(request, path);
  return kFine;
}

// Compiles a lesson into the cache, and says whether all that can be recorded has been.
bool warm_up(const Request& request, const os::Path& path) {
  TerminalProgress progress(request.terminal_language());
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
      print(request.say({"teaching.ready"_id, {{"file", path.string()}}}) + '\n');
    } catch (const gpu::GpuError& error) {
      print_error(request.say({"teaching.not_recorded"_id, {{"file", path.string()}, {"problem", error.message}}}));
      status = kNoGpu;
    }
  }
  return status;
}

int prove_command(Request& request) {
  bool all_hold = true;
  for (const os::Path& path : lessons_in(request.file)) {
    std::optional<TerminalProgress> progress(request.terminal_language());
    OpenLesson lesson(request, path, progress->get());
    lesson.use_recorded_code();
    const std::vector<Tested> results = prove(lesson.cases());
    progress.reset();
    print(path.string() + "\n");
    for (const Tested& result : results) {
      print(request.say({result.holds ? "teaching.holds"_id : "teaching.fails"_id, {{"claim", result.text}}}) + '\n');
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
  const auto is_code_only = std::make_shared<bool>(false);
  CLI::App& record = add_command(app, request, "record", "help.record"_id, "help.lessons"_id,
                                 [is_code_only](Request& it) { return record_command(it, *is_code_only); });
  record.add_flag("--code-only", *is_code_only, request.say("help.code_only"_id));
  record.add_flag("--prepare", request.compiler.prepares, request.say("help.only_compile"_id))
      ->group(request.say("help.real_gpu"_id));
  record.add_flag("--force", request.force, request.say("help.force_settings"_id))
      ->group(request.say("help.real_gpu"_id));
  add_run_options(record, request);

  CLI::App& rehearse = add_command(app, request, "rehearse", "help.rehearse"_id, "help.lessons"_id, rehearse_command);
  rehearse.add_flag("--gpu", request.measures, request.say("help.record_again"_id))
      ->group(request.say("help.real_gpu"_id));
  rehearse.add_flag("--force", request.force, request.say("help.force_settings"_id))
      ->group(request.say("help.real_gpu"_id));
  add_run_options(rehearse, request);

  add_run_options(add_command(app, request, "prove", "help.prove"_id, "help.lessons"_id, prove_command), request);

  const auto wish = std::make_shared<ExportWish>();
  CLI::App& page = add_command(app, request, "export", "help.export"_id, {},
                               [wish](Request& it) { return export_command(it, *wish); });
  page.add_option("FILE", wish->files, request.say("help.exported"_id))->type_name("");
  page.add_option("--html", request.output, request.say("help.page"_id))->type_name("OUT.html");
  page.add_flag("--no-pictures{false}", wish->with_pictures, request.say("help.no_pictures"_id));
  page.add_option("--web", wish->site, request.say("help.web"_id))->type_name("FOLDER");
  page.add_flag("--no-compile{false}", wish->precompiles, request.say("help.no_compile"_id));
  follow_the_locale(page, request);
  add_run_options(page, request);
}

}  // namespace warploom::app
