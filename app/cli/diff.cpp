// `warploom diff A B`
#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/diff_report.h"
#include "app/cli/performer.h"
#include "app/files/exports.h"
#include "app/program/program_changes.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"

namespace warploom::app {
namespace {

struct DiffRequest {
  std::array<os::Path, 2> files;
  std::array<Settings, 2> settings;
  std::vector<ChangeLimit> limits;
  bool wants_same_outputs = false;
};

Changes find_changes(const Request& request, const DiffRequest& diff) {
  const auto& [a, b] = diff.files;
  if (is_program_trace(a) && is_program_trace(b))
    return changes_between(load_program(a, request.most_trace_bytes), load_program(b, request.most_trace_bytes));
  TerminalProgress progress(request.terminal_language());
  const auto run_of = [&](size_t side) {
    if (is_program_trace(diff.files[side])) refuse("changes.one_program"_id, {{"file", diff.files[side].string()}});
    return Performer(request, diff.files[side], progress.get()).perform(diff.settings[side]);
  };
  const Run first = run_of(0);
  return changes_between(first, run_of(1));
}

int diff_command(const Request& request, const DiffRequest& diff) {
  const Changes changes = find_changes(request, diff);
  std::vector<JudgedLimit> limits;
  std::ranges::transform(diff.limits, std::back_inserter(limits),
                         [&](const ChangeLimit& it) { return judge(it, changes); });
  if (diff.wants_same_outputs) limits.push_back({"outputs", changes.outputs.empty(), "changes.must_be_same"_id});
  request.json ? print_exactly(to_json(changes, limits))
               : print(fmt::format("A: {}\nB: {}\n\n{}", diff.files[0].string(), diff.files[1].string(),
                                   report_on(changes, limits, request.terminal_language())));
  return changes.ends_with_error || !std::ranges::all_of(limits, &JudgedLimit::holds) ? kKernelHasError : kFine;
}

}  // namespace

void describe_diff(CLI::App& app, Request& request) {
  const auto diff = std::make_shared<DiffRequest>();
  CLI::App& command = add_command(app, request, "diff", "changes.help"_id, {},
                                  [diff](const Request& it) { return diff_command(it, *diff); });
  const auto add_limits = [&](const char* name, ChangeLimit::Way way, MessageId help) {
    const auto take = [diff, way](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) diff->limits.push_back(ChangeLimit::parse(way, text));
    };
    command.add_option_function<std::vector<std::string>>(name, take, request.say(help))
        ->type_name("FIGURE=N[%]")
        ->allow_extra_args(false);
  };
  command.add_option("A", diff->files[0], request.say("changes.help_a"_id))->required()->type_name("");
  command.add_option("B", diff->files[1], request.say("changes.help_b"_id))->required()->type_name("");
  command.add_flag("--json", request.json, request.say("help.json"_id));
  add_limits("--max-increase", ChangeLimit::Way::increase, "changes.help_increase"_id);
  add_limits("--max-decrease", ChangeLimit::Way::decrease, "changes.help_decrease"_id);
  command.add_flag("--same-outputs", diff->wants_same_outputs, request.say("changes.help_outputs"_id));
  add_settings(command, "--set-a", diff->settings[0], request.say({"changes.help_set"_id, {{"side", "A"}}}));
  add_settings(command, "--set-b", diff->settings[1], request.say({"changes.help_set"_id, {{"side", "B"}}}));
  command.add_flag("--tile-threads", request.looks_beneath, request.say("help.tile_threads"_id));
  add_run_options(command, request);
}

}  // namespace warploom::app
