// What a Session does with the machine itself: measuring on its GPU, and running a whole program. A browser has
// neither.
#include "app/installed/installed.h"
#include "app/program/kept_scenario.h"
#include "app/program/run_program.h"
#include "app/session/session.h"

namespace warploom::app {

void Session::measure(const std::string& remote, const std::vector<Settings>& instead) {
  if (!explorer_) return;
  setup_.worker.remote = remote;
  gpu_problem_ = {};
  RunOptions options = wish_.options;
  options.focus = explorer_->selection().block;
  const auto work = [this, options, instead, where = setup_.worker,
                     shown = shown_.run](Progress& progress) mutable -> Background::Finish {
    options.simulation.progress = &progress;
    progress.begin("stage.reaching_the_gpu"_id);
    gpu::Worker worker(where, &progress);
    std::vector<Run> runs;
    for (const Settings& settings : instead.empty() ? std::vector{shown->settings} : instead) {
      options.changes = settings;
      Run& run = runs.emplace_back(instead.empty() ? *shown : runner_.simulate(shown->scenario, shown->gpu, options));
      runner_.measure(run, &worker, profile_for(worker.name(), worker.properties()), options);
    }
    return [this, runs] {
      wish_.measured.insert(wish_.measured.begin(), runs.begin(), runs.end());
      wish_.quoted = nullptr;
      ++edition_;
      run_again();
    };
  };
  measurement_.start(work, [this](const Problem& problem) { gpu_problem_ = problem.message; });
}

bool Session::source_has_main() const {
  const auto source = editable_.find(document().path.filename().string());
  return document().is_source() && !document().is_pasted && source != editable_.end() && has_main(source->second);
}

void Session::run_program(uint64_t launch_to_keep) {
  try {
    save();
  } catch (const InputError& error) {
    problem_ = problem_of(error);
  }
  if (!document().edits.empty()) return;
  const auto work = [this, launch_to_keep, wish = wish_](Progress& progress) -> Background::Finish {
    const os::Path& path = wish.document.path;
    runtime::Options options{.simulation = wish.options.simulation, .must_keep = {launch_to_keep}};
    options.simulation.progress = &progress;
    const auto program = std::make_shared<const ProgramTrace>(
        app::run_program({.sources = {path}, .limits = setup_.compiler}, options,
                         load_profile(wish.model.empty() ? kDefaultModel : wish.model), runner_.compiler(),
                         {.folder = path.parent_path()}));
    return [=, this] {
      wish_.document.program = program;
      wish_.document.is_program_stale = false;
      const runtime::KeptLaunch* wanted = program->kept(launch_to_keep);
      show_launch(wanted != nullptr && wanted->problem.empty() ? launch_to_keep : first_usable_launch(*program));
    };
  };
  program_.start(work, [this](const Problem& problem) { problem_ = problem; });
}

}  // namespace warploom::app
