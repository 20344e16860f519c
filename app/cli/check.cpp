// The commands for tasks: marking, trying a task against mutants, and handing one out.
#include <algorithm>

#include "app/cli/commands.h"
#include "app/files/opened.h"
#include "app/files/overwriting.h"
#include "app/marking/assignment.h"
#include "app/marking/mutants.h"
#include "app/marking/program_marker.h"
#include "app/marking/results.h"
#include "app/marking/roster.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"
#include "app/text/encoding.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

struct MarkingWishes {
  std::vector<os::Path> handed_in;
  os::Path gradebook;
  os::Path feedback;
  os::Path gradescope;
};

void warn(const Request& request, const Message& text) {
  print_error(request.say({"command.warning"_id, {{"text", text}}}));
}

// Or a file's name could pass for another row.
std::string as_a_row(const Request& request, const Message& row) {
  std::string text = request.say(row);
  std::ranges::replace(text, '\n', ' ');
  return text + '\n';
}

Opened open_task(const Request& request) {
  Opened task(request.file, request.most_trace_bytes);
  if (task.scenario->path.empty()) refuse("check.is_a_trace"_id, {{"file", request.file.string()}});
  return task;
}

Marker marker_for(const Request& request, const Opened& task) {
  Marker marker(task.scenario, task.profile(request.model), {installed_toolkit(), request.compiler}, request.run);
  if (task.scenario->format == 1 && !marker.rules().seed && !marker.rules().serial_limit)
    warn(request, {"task.format_1"_id, {{"file", task.scenario->name}}});
  for (const Message& warning : marker.answers().front()->job().warnings) warn(request, warning);
  return marker;
}

std::vector<Marked> take_roll(const Request& request, const MarkingWishes& wishes, const Rules& rules,
                              const std::string& kernel) {
  const auto starter = os::read_file_if_there(request.file.parent_path() / rules.starter, kLargestSubmission);
  const std::string name = kernel.substr(0, kernel.find('<'));
  Roster roster({name.substr(name.rfind(':') + 1), decode_text(starter.value_or(""))}, request.most_trace_bytes);
  if (!wishes.gradescope.empty()) {
    roster.add_one_student(wishes.handed_in);
  } else {
    for (const os::Path& path : wishes.handed_in) roster.add(path);
  }
  if (!roster.strays.empty()) print_error(request.say({"check.strays"_id, {{"files", listed(roster.strays)}}}));
  std::vector<Marked> all;
  all.reserve(roster.submissions.size());
  for (Submission& submission : roster.submissions) all.push_back({std::move(submission)});
  return all;
}

std::string report_on_class(const Request& request, const std::vector<Marked>& all, size_t settings) {
  std::string report;
  for (const auto& [submission, mark] : all) {
    const MessageId row = !mark.fault.empty() ? "check.unmarked"_id : mark.passes() ? "check.pass"_id : "check.fail"_id;
    const Message file = Message(row).with({"file", submission.file});
    report += as_a_row(request, mark.passes() ? file : file.with({"reason", mark.first().reason}));
    for (size_t i = 1; i < mark.failures.size(); ++i)
      report += as_a_row(request, {"check.more"_id, {{"text", mark.failures[i].reason}}});
    if (!submission.note.empty()) report += as_a_row(request, {"check.more"_id, {{"text", submission.note}}});
    const Points points = points_of(mark);
    if (points.earned > 0 && points.earned < points.possible)
      report += as_a_row(request, {"check.points"_id, {{"earned", points.earned}, {"possible", points.possible}}});
  }
  const auto passes = std::ranges::count_if(all, &Mark::passes, &Marked::mark);
  const auto faults = std::ranges::count_if(all, [](const Marked& it) { return !it.mark.fault.empty(); });
  return report + '\n' +
         as_a_row(request,
                  sentences({{"check.total"_id, {{"passes", passes}, {"files", all.size()}, {"settings", settings}}},
                             faults == 0 ? Message() : Message("check.faults"_id, {{"count", faults}})}));
}

std::vector<Output> feedback_pages(const os::Path& folder, const std::vector<Marked>& all) {
  std::vector<Output> pages;
  if (folder.empty()) return pages;
  std::error_code ignored;
  create_directories(folder, ignored);
  for (const std::string& name : feedback_names(all)) pages.push_back({folder / name, Output::Kind::page});
  return pages;
}

int check_command(Request& request, const MarkingWishes& wishes) {
  std::optional<TerminalProgress> progress(request.terminal_language());
  request.run.simulation.progress = progress->get();
  const Opened task = open_task(request);
  const Rules rules = rules_of(*task.scenario);
  std::vector<os::Path> inputs = files_of(*task.scenario);
  inputs.insert(inputs.end(), wishes.handed_in.begin(), wishes.handed_in.end());
  require_safe_to_write({{request.csv, Output::Kind::table},
                         {wishes.gradebook, Output::Kind::table},
                         {wishes.gradescope, Output::Kind::json}},
                        inputs);

  std::optional<Marker> kernels;
  std::optional<ProgramMarker> programs;
  if (rules.program) {
    warn(request, {"task.runs_programs"_id, {{"file", task.scenario->name}}});
    programs.emplace(task.scenario, task.profile(request.model), gpu::Compiler(installed_toolkit(), request.compiler),
                     request.compiler, request.run);
  } else {
    kernels.emplace(marker_for(request, task));
  }
  std::vector<Marked> all =
      take_roll(request, wishes, rules, kernels ? kernels->answers().front()->side().code->name : "");
  const std::vector<Output> pages = feedback_pages(wishes.feedback, all);
  require_safe_to_write(pages, inputs);
  share_out(all.size(), request.run.simulation.host_threads, *progress->get(), [&](size_t i, Progress* part) {
    all[i].mark = kernels ? kernels->mark(all[i].submission, part) : programs->mark(all[i].submission, part);
  });
  progress.reset();

  const Language language = request.terminal_language();
  print(report_on_class(request, all, kernels ? kernels->setting_count() : programs->run_count()));
  if (!request.csv.empty()) os::write_file(request.csv, results_csv(all));
  if (!wishes.gradebook.empty()) os::write_file(wishes.gradebook, gradebook_csv(all, rules, language));
  if (!wishes.gradescope.empty()) os::write_file(wishes.gradescope, gradescope_json(all.front(), language));
  for (size_t i = 0; i < pages.size(); ++i)
    os::write_file(pages[i].path, feedback_page(all[i], task.scenario->titles, language));
  return std::ranges::all_of(all, &Mark::passes, &Marked::mark) ? kFine : kKernelHasError;
}

int mutants_command(Request& request) {
  std::optional<TerminalProgress> progress(request.terminal_language());
  request.run.simulation.progress = progress->get();
  const Marker marker = marker_for(request, open_task(request));
  const std::vector<Mutant> mutants = try_mutants(marker, request.run.simulation.host_threads, *progress->get());
  progress.reset();

  std::string report;
  for (const Mutant& it : mutants) {
    if (it.fate == Mutant::Fate::caught)
      report += as_a_row(request,
                         {"mutant.caught"_id, {{"line", it.line}, {"change", it.change}, {"kind", it.verdict.kind}}});
    if (it.fate == Mutant::Fate::survived)
      report += as_a_row(request, {"mutant.survived"_id, {{"line", it.line}, {"change", it.change}}});
  }
  const auto caught = std::ranges::count(mutants, Mutant::Fate::caught, &Mutant::fate);
  const auto survived = std::ranges::count(mutants, Mutant::Fate::survived, &Mutant::fate);
  const Message total(
      "mutant.total"_id,
      {{"caught", caught}, {"count", caught + survived}, {"left_out", std::ssize(mutants) - caught - survived}});
  print(report + '\n' + as_a_row(request, sentences({total, survived == 0 ? Message() : "mutant.advice"_id})));
  return survived == 0 ? kFine : kKernelHasError;
}

int assign_command(Request& request) {
  TerminalProgress progress(request.terminal_language());
  request.run.simulation.progress = progress.get();
  const std::map<std::string, std::string> files = files_to_hand_out(marker_for(request, open_task(request)));
  std::vector<Output> outputs;
  std::vector<std::string> names;
  for (const auto& [name, bytes] : files) {
    std::error_code ignored;
    create_directories((request.output / name).parent_path(), ignored);
    outputs.push_back({request.output / names.emplace_back(name), Output::Kind::new_file});
  }
  require_safe_to_write(outputs);
  for (const auto& [name, bytes] : files) os::write_file(request.output / name, bytes);
  print(as_a_row(request, {"assign.wrote"_id, {{"folder", request.output.string()}, {"files", listed(names)}}}));
  return kFine;
}

CLI::App& add_task_command(CLI::App& app, Request& request, const char* name, const Message& help, Action action) {
  CLI::App& command = add_command(app, request, name, help, {}, std::move(action));
  command.add_option("TASK", request.file, request.say("help.task"_id))->required()->type_name("");
  add_run_options(command, request);
  for (const char* idle : {"--timing", "--checks", "--cold", "--device", "--remote", "--gpu-seconds"})
    command.remove_option(command.get_option(idle));
  return command;
}

}  // namespace

void describe_check(CLI::App& app, Request& request) {
  const auto wishes = std::make_shared<MarkingWishes>();
  CLI::App& check = add_task_command(app, request, "check", "help.check"_id,
                                     [wishes](Request& it) { return check_command(it, *wishes); });
  check.add_option("FILE", wishes->handed_in, request.say("help.submissions"_id))->required()->type_name("");
  check.add_option("--csv", request.csv, request.say("help.marks"_id))->type_name("OUT.csv");
  check.add_option("--gradebook", wishes->gradebook, request.say("help.gradebook"_id))->type_name("OUT.csv");
  check.add_option("--feedback", wishes->feedback, request.say("help.feedback"_id))->type_name("DIR");
  check.add_option("--gradescope", wishes->gradescope, request.say("help.gradescope"_id))->type_name("OUT.json");
  check.footer(request.say("help.check_statuses"_id));

  add_task_command(app, request, "mutants", "help.mutants"_id, mutants_command);
  add_task_command(app, request, "assign", "help.assign"_id, assign_command)
      .add_option("-o,--output", request.output, request.say("help.assigned"_id))
      ->required()
      ->type_name("DIR");
}

}  // namespace warploom::app
