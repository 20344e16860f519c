#include "app/files/overwriting.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "app/files/trace_file.h"
#include "app/installed/installed.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

using OutputKind = Output::Kind;

std::string start_of(const os::Path& path) {
  std::string start(4096, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

bool is_profile(const os::Path& path) try {
  load_profile(path.string(), installed_profiles());
  return true;
} catch (const InputError&) {
  return false;
}

// By its name, or by how it starts: a script may write the same file again under any name.
bool is_of_kind(const os::Path& path, OutputKind kind) {
  const std::string ending = lower_case(canonical(path).extension().string());  // a link's own name says nothing
  const std::string start = lower_case(start_of(path));
  const auto has_columns = [&](std::string_view names) { return start.find(names) < start.find_first_of("\n /(#"); };
  if (start.empty()) return true;
  switch (kind) {
    case OutputKind::table:
      return ending == ".csv" || has_columns("side,file,line,") || has_columns(",result,") || has_columns(",blocks,");
    case OutputKind::json: return ending == ".json" || (start.starts_with('{') && ending != ".ipynb");
    case OutputKind::picture: return ending == ".png" || start.starts_with("\x89png");
    case OutputKind::page: return ending == ".html" || ending == ".htm";
    case OutputKind::profile: return is_profile(absolute(path));
    default: return ending == ".wlt" || start.starts_with("warploom");
  }
}

MessageId words_for(OutputKind kind) {
  switch (kind) {
    case OutputKind::table: return "output.table"_id;
    case OutputKind::json: return "output.json"_id;
    case OutputKind::picture: return "output.picture"_id;
    case OutputKind::page: return "output.page"_id;
    case OutputKind::profile: return "output.profile"_id;
    default: return "output.trace"_id;
  }
}

ptrdiff_t measured_runs_in(const os::Path& path) try {
  return std::ranges::count_if(load_runs(path), [](const Run& run) { return run.main.measured != nullptr; });
} catch (const InputError&) {
  return 0;  // it is a whole program's, or is damaged
}

void require_replaceable(const Output& output) {
  const std::string file = output.path.string();
  if (output.kind == OutputKind::new_file) refuse("output.already_there"_id, {{"file", file}});
  if (!is_of_kind(output.path, output.kind))
    refuse("output.other_kind"_id, {{"file", file}, {"kind", words_for(output.kind)}});
  const bool is_one_run = output.kind == OutputKind::trace || output.kind == OutputKind::measured_trace;
  if (is_one_run && measured_runs_in(output.path) > (output.kind == OutputKind::trace ? 0 : 1))
    refuse("output.recording"_id, {{"file", file}});
}

}  // namespace

void require_safe_to_write(const std::vector<Output>& outputs, const std::vector<os::Path>& inputs) {
  std::error_code ignored;
  std::set<os::Path> taken;
  for (const Output& output : outputs) {
    const os::Path& path = output.path;
    const std::string file = path.string();
    // Devices and pipes hold nothing, and /dev/stdout leads wherever the shell has chosen.
    if (path.empty() || is_other(path, ignored) || file == "/dev/stdout" || file == "/dev/stderr") continue;
    if (is_directory(path, ignored)) refuse("output.is_folder"_id, {{"file", file}});
    if (!is_directory(absolute(path).parent_path(), ignored)) refuse("output.no_folder"_id, {{"file", file}});
    if (!taken.insert(weakly_canonical(absolute(path), ignored)).second) refuse("output.twice"_id, {{"file", file}});
    if (std::ranges::any_of(inputs, [&](const os::Path& input) { return equivalent(path, input, ignored); }))
      refuse("output.is_input"_id, {{"file", file}});
    if (exists(path, ignored)) require_replaceable(output);
  }
}

std::vector<os::Path> files_of(const Scenario& scenario) {
  if (scenario.path.empty()) return {};
  const os::Path folder = scenario.path.parent_path();
  std::vector<os::Path> files{scenario.path, folder / scenario.model, folder / scenario.program};
  for (const auto& [path, text] : scenario.files) files.push_back(folder / path);
  return files;
}

}  // namespace warploom::app
