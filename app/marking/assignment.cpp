#include "app/marking/assignment.h"

#include <algorithm>

#include "app/scenario/table.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr const char* kAnswerAsPtx = "answer.ptx";

// The rest of the text stays as its author wrote it.
std::string with_source(const Scenario& task, const std::string& source) {
  const toml::table root = parse_toml(task.name, task.text);
  std::string text;
  size_t number = 0;
  for (const std::string_view line : split(task.text, '\n'))
    text += ++number == root.get("source")->source().begin.line ? "source = " + app::quoted(source) + '\n'
                                                                : std::string(line) + '\n';
  return text;
}

}  // namespace

std::map<std::string, std::string> files_to_hand_out(const Marker& marker) {
  const Scenario& task = marker.task();
  const Code& code = *marker.answers().front()->side().code;
  if (code.tiles != nullptr) refuse("assign.tiles"_id);
  const auto is_other_code = [&](const Trial* it) { return it->side().code->ptx != code.ptx; };
  if (!task.main.variants.empty() || task.tile || std::ranges::any_of(marker.answers(), is_other_code))
    refuse("assign.several"_id);

  std::map<std::string, std::string> files = task.files;
  const Job& job = marker.answers().front()->job();
  if (std::ranges::any_of(job.expectations, [](const auto& it) { return !it.source.empty(); }))
    refuse("assign.several"_id);
  std::erase_if(files, [&](const auto& file) {
    return std::ranges::count(job.request.files, file.second, &gpu::SourceFile::text) > 0;
  });
  const os::Path folder = task.path.parent_path();
  if (const std::string& starter = marker.rules().starter; !starter.empty()) {
    const Submission own = read_submission(folder / starter);
    if (!own.problem.empty()) refuse(own.problem);
    for (const auto& [path, text] : own.files)
      files[(os::Path(starter).parent_path() / path).lexically_normal().generic_string()] = text;
  }
  if (task.model.ends_with(".toml")) files[task.model] = os::read_file(folder / task.model, kLargestSubmission);
  files[kAnswerAsPtx] = code.ptx;
  files[task.name] = with_source(task, kAnswerAsPtx);
  for (const auto& [path, text] : files) {
    if (path.starts_with("../") || path.starts_with('/')) refuse("assign.outside"_id, {{"file", path}});
  }
  return files;
}

}  // namespace warploom::app
