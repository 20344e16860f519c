#include "app/session/outcome.h"

#include <algorithm>

#include "app/guess/mend.h"
#include "app/installed/installed.h"
#include "app/marking/submission.h"
#include "app/marking/task.h"
#include "app/program/kept_scenario.h"

namespace warploom::app {
namespace {

auto time_of(const os::Path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

// Another source or input would make a recording one of something else.
std::vector<Settings> settings_still_valid(const Scenario& scenario, const std::vector<Run>& recorded,
                                           const RunOptions& options) {
  std::vector<Settings> valid;
  for (const Run& run : recorded) {
    try {
      const Job job =
          make_job(scenario, scenario.main, scenario.settings_with(run.settings), options.as_written, options.limits);
      if (run.main.measured && job.fingerprint == run.main.fingerprint) valid.push_back(run.settings);
    } catch (const InputError&) {
      continue;
    }
  }
  return valid;
}

Selection selection_of(const TourStep& step) {
  return {.block = step.block, .warp = step.warp, .line = step.line, .tile_block = step.tile_line > 0 ? step.block : 0};
}

std::optional<Draft> first_launch_of(const Wish& wish, const Runner& runner, Progress& progress) {
  const Document& document = wish.document;
  if (!document.is_source() || document.draft || document.launch != 0) return std::nullopt;
  return mended(document.guess(), files_beside(document.path, document.edits), runner.compiler(),
                load_profile(wish.model.empty() ? kDefaultModel : wish.model), &progress);
}

void run_as_wished(const Wish& wish, Runner& runner, Progress& progress, Outcome& outcome) {
  const Loaded& loaded = *outcome.loaded;
  const Scenario& scenario = *loaded.scenario;
  const Profile own_gpu = loaded.profile(wish.model);
  const TourStep* step =
      scenario.steps.empty() ? nullptr : &scenario.steps[std::min(wish.step, scenario.steps.size() - 1)];
  const Profile step_gpu = step != nullptr ? model_of(scenario, *step, own_gpu) : own_gpu;
  const Settings step_settings = step != nullptr ? settings_of(scenario, *step, step_gpu) : Settings();
  const bool goes_to_step = step != nullptr && wish.goes_to_step;
  outcome.selection = goes_to_step ? selection_of(*step) : wish.selection;

  RunOptions options = wish.options;
  if (goes_to_step) options.changes = step_settings;
  options.changes.insert(loaded.settings.begin(), loaded.settings.end());
  options.focus = outcome.selection.block;
  options.tile_focus = outcome.selection.tile_block;
  options.simulation.progress = &progress;
  std::vector<Run> recorded = wish.measured;
  std::ranges::copy(loaded.recorded, std::back_inserter(recorded));
  for (const Run& saved : loaded.recorded) runner.adopt(saved);
  if (loaded.code) runner.adopt(loaded.code);

  if (loaded.task) {
    options.answer = loaded.task;
    options.answered_buffers = rules_of(*loaded.task).buffers;
  }

  Run run = runner.simulate(loaded.scenario, wish.keeps_step_model ? step_gpu : own_gpu, options);
  const bool is_edited =
      std::ranges::any_of(wish.document.edits, [&](const auto& edit) { return edit.first != scenario.name; });
  outcome.step = step;
  outcome.is_at_step = step != nullptr && run.settings == step_settings && run.gpu.name == step_gpu.name &&
                       !options.as_written && !is_edited;
  const bool step_looks_beneath = outcome.is_at_step && (step->shows_beneath || needs_beneath(names_in(*step)));
  if (wish.looks_beneath || step_looks_beneath || run.tiles() == &run.main) runner.look_beneath(run, options);
  add_recording(run, recorded);
  outcome.recorded_settings = settings_still_valid(scenario, recorded, options);

  const auto quoted = wish.quoted ? std::make_shared<Quoted>(*wish.quoted) : std::make_shared<Quoted>();
  options.keeps_detail = options.as_written = false;
  if (step != nullptr && !is_edited)
    CaseRunner{loaded.scenario, runner, recorded, own_gpu, options}.quote(*step, *quoted);
  outcome.quoted = quoted;
  outcome.run = std::make_shared<const Run>(std::move(run));
}

}  // namespace

Loaded::Loaded(const Document& document, uint64_t most_trace_bytes, std::optional<Draft> first_launch)
    : guess(std::move(first_launch)), program(document.program), launch(document.launch) {
  times_[document.path] = time_of(document.path);
  if (is_program_trace(document.path)) {
    if (!program) program = std::make_shared<const ProgramTrace>(load_program(document.path, most_trace_bytes));
    if (launch == 0) launch = first_usable_launch(*program);
  } else if (launch == 0) {
    load_file(document, most_trace_bytes);
  }
  if (launch == 0) return;
  const KeptScenario kept = scenario_of(*program, *program->kept(launch));
  scenario = kept.scenario;
  code = kept.code;
}

void Loaded::load_file(const Document& document, uint64_t most_trace_bytes) {
  const os::Path& path = document.path;
  const os::Path folder = path.parent_path();
  opened_.emplace(document.path_to_load(), most_trace_bytes, document.stand_ins(), guess ? guess->to_toml() : "");
  scenario = opened_->scenario;
  settings = opened_->settings;
  recorded = opened_->saved;
  const std::string starter = path.extension() == ".toml" ? rules_of(*scenario).starter : "";
  if (!document.submission.empty() || !starter.empty()) {
    task = scenario;
    scenario =
        with_submission(*task, document.submission.empty() ? folder / starter : document.submission, document.edits);
  }
  for (const auto& [file, text] : scenario->files) times_[folder / file] = time_of(folder / file);
  try {
    if (path.extension() == ".toml" && exists(recording_path(path)))
      recorded = load_runs(recording_path(path), most_trace_bytes);
    if (!program && !scenario->program.empty() && !scenario->path.empty())
      program = std::make_shared<const ProgramTrace>(load_program(folder / scenario->program, most_trace_bytes));
  } catch (const InputError& error) {
    recording_problem = error.message;
  }
}

Profile Loaded::profile(const std::string& model) const {
  return opened_ ? opened_->profile(model) : model.empty() ? program->gpu : load_profile(model);
}

bool Loaded::has_changed_on_disk() const {
  bool has_changed = false;
  for (auto& [path, time] : times_) has_changed |= std::exchange(time, time_of(path)) != time;
  return has_changed;
}

Outcome work_out(const Wish& wish, Runner& runner, Progress& progress) {
  Outcome outcome{wish.loaded ? wish.loaded
                              : std::make_shared<const Loaded>(wish.document, wish.most_trace_bytes,
                                                               first_launch_of(wish, runner, progress))};
  Wish settled = wish;
  // An edit may have removed a parameter that a slider had set.
  if (!wish.loaded)
    std::erase_if(settled.options.changes, [&](const auto& change) {
      return wish.was_shown && !outcome.loaded->settings.contains(change.first);
    });
  try {
    if (outcome.loaded->scenario) run_as_wished(settled, runner, progress, outcome);
  } catch (const InputError& error) {
    outcome.problem = problem_of(error);
  }
  return outcome;
}

}  // namespace warploom::app
