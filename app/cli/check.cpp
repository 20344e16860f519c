#include <algorithm>

#include "app/cli/commands.h"
#include "app/files/exports.h"
#include "app/files/opened.h"
#include "app/files/overwriting.h"
#include "app/installed/installed.h"
#include "app/marking/marker.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// A folder stands for the .cu files in it, at any depth. Archives from a Mac have hidden files of the same names.
std::vector<os::Path> submissions_in(const std::vector<std::string>& names) try {
  std::vector<os::Path> files;
  for (const os::Path name : names) {
    if (std::error_code ignored; !is_directory(name, ignored)) {
      files.push_back(name);
      continue;
    }
    std::set<os::Path> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(name)) {
      const std::string file = lower_case(entry.path().filename().string());
      if (file.ends_with(".cu") && !file.starts_with('.')) found.insert(entry.path());
    }
    if (found.empty()) refuse("check.no_submissions"_id, {{"folder", name.string()}});
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  refuse("check.unreadable_folder"_id, {{"text", error.code().message()}});
}

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

int check_command(Request& request, const std::vector<std::string>& names) {
  const std::vector<os::Path> files = submissions_in(names);
  std::optional<TerminalProgress> progress(request.terminal_language());
  const Opened task(request.file, request.most_trace_bytes);
  if (task.scenario->path.empty()) refuse("check.is_a_trace"_id, {{"file", request.file.string()}});
  require_safe_to_write({{request.csv, Output::Kind::table}}, files_of(*task.scenario));
  request.run.simulation.progress = progress->get();
  const Marker marker(task.scenario, task.profile(request.model), {installed_toolkit(), request.compiler}, request.run);
  const std::vector<Verdict> verdicts = marker.mark_files(files, *progress->get());
  progress.reset();

  std::string report;
  std::string csv = "file,result,reason,kind,line\n";
  for (size_t i = 0; i < files.size(); ++i) {
    const Verdict& it = verdicts[i];
    const char* result = it.passes() ? "pass" : "fail";
    std::string name = files[i];
    std::ranges::replace(name, '\n', '?');  // or a file's name could pass for another row
    const Message row = it.passes() ? Message("check.pass"_id, {{"file", name}})
                                    : Message("check.fail"_id, {{"file", name}, {"reason", it.reason}});
    report += on_one_line(request.say(row)) + '\n';
    csv += fmt::format("{},{},{},{},{}\n", csv_text(files[i].string()), result,
                       csv_text(on_one_line(it.reason.english())), it.kind, it.line > 0 ? std::to_string(it.line) : "");
  }
  const size_t passes = std::ranges::count_if(verdicts, &Verdict::passes);
  const Message total("check.total"_id,
                      {{"passes", passes}, {"files", files.size()}, {"settings", marker.setting_count()}});
  print(fmt::format("{}\n{}\n", report, request.say(total)));
  if (!request.csv.empty()) os::write_file(request.csv, csv);
  return passes == files.size() ? kFine : kKernelHasError;
}

}  // namespace

void describe_check(CLI::App& app, Request& request) {
  const auto names = std::make_shared<std::vector<std::string>>();
  CLI::App& check = add_command(app, request, "check", "help.check"_id, {},
                                [names](Request& it) { return check_command(it, *names); });
  check.add_option("TASK", request.file, request.say("help.task"_id))->required()->type_name("");
  check.add_option("FILE", *names, request.say("help.submissions"_id))->required()->type_name("");
  check.add_option("--csv", request.csv, request.say("help.marks"_id))->type_name("OUT.csv");
  add_run_options(check, request);
  for (const char* idle : {"--timing", "--checks", "--cold", "--device", "--remote", "--gpu-seconds", "--max-trace"})
    check.remove_option(check.get_option(idle));
  check.footer(request.say("help.check_statuses"_id));
}

}  // namespace warploom::app
