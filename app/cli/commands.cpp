#include "app/cli/commands.h"

#include <algorithm>

#include "app/cli/performer.h"
#include "app/cli/report.h"
#include "app/files/exports.h"
#include "app/run/figures.h"
#include "app/run/sweep.h"
#include "app/terminal/pace.h"
#include "app/terminal/terminal.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"
#include "sim/os/system.h"

namespace warploom::app {
namespace {

int status_of(const Request& request, bool has_errors, const Performer& performer) {
  if (!performer.gpu_problem().empty()) print_error(request.say(performer.gpu_problem()));
  return has_errors ? kKernelHasError : performer.gpu_problem().empty() ? kFine : kNoGpu;
}

void write_outputs(const Sides& sides, const os::Path& folder) {
  if (!sides.outputs) refuse("script.large_outputs"_id);
  std::error_code ignored;
  create_directories(folder, ignored);
  std::vector<Output> files;
  files.reserve(sides.arrays.size());
  for (const Sides::Array& array : sides.arrays)
    files.push_back({folder / os::Path(array.name + ".npy").filename(), Output::Kind::new_file});
  require_safe_to_write(files);
  for (size_t i = 0; i < files.size(); ++i)
    os::write_file(files[i].path, to_npy(sides.arrays[i], sides.outputs->buffers[i].got));
}

}  // namespace

std::string window_program() { return os::program_in(os::program_folder(), "warploom-window").string(); }

int run_command(Request& request) {
  std::optional<TerminalProgress> progress(std::in_place, request.terminal_language(),
                                           way_to_hurry(request.run.simulation));
  Performer performer(request, request.file, progress->get());
  performer.require_safe({{request.save, request.measures ? Output::Kind::measured_trace : Output::Kind::trace},
                          {request.perfetto, Output::Kind::json},
                          {request.csv, Output::Kind::table}});
  const Run run = performer.perform({});
  progress.reset();

  if (request.measures && !run.main.measured) performer.require_safe({{request.save, Output::Kind::trace}});
  if (!request.save.empty()) save_runs(request.save, {run});
  if (!request.perfetto.empty()) os::write_file(request.perfetto, to_perfetto(run));
  if (!request.csv.empty()) os::write_file(request.csv, to_csv(run));
  if (!request.output.empty()) write_outputs(run.main, request.output);
  if (const std::string& log = run.main.simulated->code->log; !log.empty() && !request.json) print_error(log);
  request.json ? print_exactly(to_json(run)) : print(report_on(run, request.terminal_language()));
  if (request.compiler.prepares)
    print_error(request.say({"command.prepared"_id, {{"folder", request.compiler.cache.string()}}}));
  return status_of(request, has_error(run.findings()), performer);
}

int sweep_command(Request& request) {
  TerminalProgress progress(request.terminal_language());
  Performer performer(request, request.file, progress.get());
  const Scenario& scenario = *performer.opened().scenario;
  performer.require_safe({{request.output, Output::Kind::table}});
  scenario.settings_with({{request.parameter, {}}});
  std::vector<Number> values;
  values.reserve(request.values.size());
  for (const std::string& text : request.values)
    values.push_back(scenario.settings_with({{request.parameter, parse_setting(text, Where("command.swept_value"_id))}})
                         .at(request.parameter));
  if (values.empty())
    values = values_of(*std::ranges::find(scenario.parameters, request.parameter, &Parameter::name), kPointsInASweep);

  std::vector<Settings> rows;
  std::set<std::string> columns;
  bool has_errors = false;
  for (const Number& value : values) {
    const Run run = performer.perform({{request.parameter, value}});
    has_errors |= has_error(run.findings());
    rows.push_back(figures_of(run));
    for (const auto& figure : rows.back()) columns.insert(figure.first);
  }
  std::string csv = request.parameter;
  for (const std::string& column : columns) csv += "," + column;
  for (size_t i = 0; i < rows.size(); ++i) {
    csv += "\n" + values[i].to_string();
    for (const std::string& column : columns)
      csv += "," + (rows[i].contains(column) ? rows[i][column].to_string() : "");
  }
  request.output.empty() ? print_exactly(csv + "\n") : os::write_file(request.output, csv + "\n");
  return status_of(request, has_errors, performer);
}

int new_command(Request& request) {
  const os::Path output = request.output.empty() ? os::Path(request.file).replace_extension(".toml") : request.output;
  require_safe_to_write({{output, Output::Kind::new_file}});
  Draft draft = first_launch(request, request.file, nullptr);
  draft.move(request.file.parent_path(), output.parent_path());
  os::write_file(output, draft.to_toml());
  print(request.say({"command.wrote_scenario"_id, {{"file", output.string()}}}) + '\n');
  return kFine;
}

}  // namespace warploom::app
