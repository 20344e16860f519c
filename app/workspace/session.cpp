#include "app/workspace/session.h"

#include <algorithm>

#include "app/scenario/profiles.h"
#include "app/workspace/trace_file.h"
#include "sim/core/text.h"

namespace warploom::app {

// A file with all that goes with it, as it was on disk at one time.
struct Session::Loaded {
  Loaded(const host::Path& path, uint64_t most_trace_bytes, const std::map<std::string, std::string>& edits)
      : opened(path, most_trace_bytes, edits) {
    watch(path);
    for (const auto& [file, text] : opened.scenario->files) watch(path.parent_path() / file);
    recorded = opened.saved;
    try {
      if (path.extension() == ".toml" && exists(recording_path(path)))
        recorded = load_runs(recording_path(path), most_trace_bytes);
    } catch (const InputError& error) {
      recording_problem = error.what();
    }
  }

  static auto time_of(const host::Path& path) {
    std::error_code ignored;
    return last_write_time(path, ignored);
  }
  void watch(const host::Path& path) { times[path] = time_of(path); }

  Opened opened;
  std::vector<Run> recorded;
  std::string recording_problem;
  mutable std::map<host::Path, std::filesystem::file_time_type> times;
};

namespace {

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

// One line for each of the kernel's instructions, from nvdisasm's listing of the whole cubin.
std::vector<std::string> instructions_in(std::string_view listing, const std::string& symbol) {
  std::vector<std::string> lines;
  bool is_inside = false;
  for (const std::string_view line : split(listing, '\n')) {
    if (line.starts_with(".text.")) is_inside = line == ".text." + symbol + ":";
    const std::string_view text = trimmed(line);
    if (is_inside && text.starts_with("/*") && text.ends_with(';'))
      lines.emplace_back(trimmed(text.substr(text.find("*/") + 2)));
  }
  return lines;
}

}  // namespace

Session::Session(Setup setup, const std::function<void()>& wake)
    : setup_(std::move(setup)), runner_(setup_.compiler), simulation_(wake), measurement_(wake), disassembly_(wake) {
  setup_.run.keeps_detail = true;
}

void Session::open(const host::Path& path) {
  cancel();
  if (!path_.empty()) setup_.run.changes.clear();
  path_ = path;
  loaded_ = nullptr;
  explorer_ = nullptr;
  edits_.clear();
  measured_.clear();
  wanted_.reset();
  gpu_problem_.clear();
  step_ = 0;
  shows_beneath_ = wants_beneath_ = false;
  needs_loading_ = true;
  run_again();
}

void Session::set(const Settings& changes) {
  for (const auto& [name, value] : changes) setup_.run.changes[name] = value;
  run_again();
}

void Session::set_model(const std::string& model) {
  setup_.model = model;
  run_again();
}

void Session::set_as_written(bool as_written) {
  setup_.run.as_written = as_written;
  run_again();
}

void Session::show_beneath(bool shows) {
  shows_beneath_ = shows;
  wants_beneath_ |= shows;
  run_again();
}

void Session::look_beneath() {
  if (!std::exchange(wants_beneath_, true)) run_again();
}

void Session::go_to_step(size_t index) {
  if (!loaded_ || index >= loaded_->opened.scenario->steps.size()) return;
  const TourStep& step = loaded_->opened.scenario->steps[step_ = index];
  wanted_ = {.block = step.block, .warp = step.warp, .line = step.line};
  set(loaded_->opened.scenario->settings_with(step.settings));
}

void Session::edit(const std::string& file, const std::string& text) {
  edits_[file] = text;
  needs_loading_ = true;
  run_again();
}

std::map<std::string, std::string> Session::editable_files() const {
  std::map<std::string, std::string> files = edits_;
  if (loaded_) {
    const Scenario& scenario = *loaded_->opened.scenario;
    if (scenario.name.ends_with(".toml") && !scenario.path.empty()) files.try_emplace(scenario.name, scenario.text);
    for (const Plan* plan : {&scenario.main, scenario.tile ? &*scenario.tile : &scenario.main})
      files.try_emplace(plan->source, scenario.files.at(plan->source));
  }
  return files;
}

void Session::save() try {
  if (is_trace_file(path_) && !edits_.empty())
    refuse("these sources are inside a trace. Export the trace to keep the edits");
  for (; !edits_.empty(); edits_.erase(edits_.begin()))
    host::write_file(path_.parent_path() / edits_.begin()->first, edits_.begin()->second);
} catch (const InputError& error) {
  problem_ = error.what();
}

void Session::reload_if_changed() {
  if (!loaded_) return;
  bool has_changed = false;
  for (auto& [path, time] : loaded_->times) has_changed |= std::exchange(time, Loaded::time_of(path)) != time;
  needs_loading_ |= has_changed;
  if (has_changed) run_again();
}

void Session::run_again() {
  const Selection selection = wanted_.value_or(explorer_ ? explorer_->selection() : Selection());
  const auto work = [this, setup = setup_, path = path_, edits = edits_, known = needs_loading_ ? nullptr : loaded_,
                     measured = measured_, selection, is_first = !loaded_,
                     wants_beneath = wants_beneath_](Progress& progress) -> Background::Finish {
    const auto loaded = known ? known : std::make_shared<const Loaded>(path, setup.most_trace_bytes, edits);
    const Scenario& scenario = *loaded->opened.scenario;
    const bool starts_tour =
        is_first && !scenario.steps.empty() && setup.run.changes.empty() && loaded->opened.saved.empty();
    RunOptions options = setup.run;
    if (starts_tour) options.changes = scenario.steps.front().settings;
    if (!is_first)
      std::erase_if(options.changes,
                    [&](const auto& change) { return !loaded->opened.settings.contains(change.first); });
    options.changes.insert(loaded->opened.settings.begin(), loaded->opened.settings.end());
    const Selection start =
        starts_tour ? Selection{scenario.steps[0].block, scenario.steps[0].warp, 0, scenario.steps[0].line} : selection;
    options.focus = start.block;
    options.tile_focus = start.tile_block;
    options.simulation.progress = &progress;
    for (const Run& saved : loaded->recorded) runner_.adopt(saved);

    std::shared_ptr<Run> run;
    try {
      run = std::make_shared<Run>(
          runner_.simulate(loaded->opened.scenario, loaded->opened.profile(setup.model), options));
    } catch (const InputError& error) {
      return [this, loaded, message = std::string(error.what())] {
        loaded_ = loaded;
        problem_ = message;
      };
    }
    if (wants_beneath || run->tiles() == &run->main) runner_.look_beneath(*run, options);
    add_recording(*run, measured);
    add_recording(*run, loaded->recorded);
    std::vector<Settings> valid = settings_still_valid(scenario, loaded->recorded, options);
    std::ranges::move(settings_still_valid(scenario, measured, options), std::back_inserter(valid));
    return [=, this] {
      loaded_ = loaded;
      needs_loading_ = false;
      asked_for_ = {start.block, start.tile_block};
      recorded_settings_ = valid;
      setup_.run.changes = run->settings;
      if (starts_tour) wanted_ = start;
      if (!loaded->recording_problem.empty()) gpu_problem_ = loaded->recording_problem;
      problem_.clear();
      show(run);
    };
  };
  simulation_.start(work, [this](const std::string& message) { problem_ = message; });
}

void Session::show(std::shared_ptr<const Run> run) {
  const Selection selection =
      std::exchange(wanted_, std::nullopt).value_or(explorer_ ? explorer_->selection() : Selection());
  explorer_ = std::make_unique<Explorer>(std::move(run), shows_beneath_, selection);
  if (explorer_->threads() != nullptr && explorer_->threads()->simulated->code == listed_) return;
  listing_.clear();
  listed_ = nullptr;
}

void Session::measure(const std::string& remote) {
  if (!explorer_) return;
  setup_.worker.remote = remote;
  gpu_problem_.clear();
  RunOptions options = setup_.run;
  options.focus = explorer_->selection().block;
  const auto work = [this, options, where = setup_.worker,
                     run = explorer_->run()](Progress& progress) mutable -> Background::Finish {
    options.simulation.progress = &progress;
    progress.begin("reaching the GPU");
    gpu::Worker worker(where, &progress);
    runner_.measure(run, &worker, profile_for(worker.name(), worker.properties()), options);
    return [this, run] {
      measured_.insert(measured_.begin(), run);
      run_again();
    };
  };
  measurement_.start(work, [this](const std::string& message) { gpu_problem_ = message; });
}

void Session::disassemble() {
  if (listed_ || !explorer_ || explorer_->threads() == nullptr) return;
  listed_ = explorer_->threads()->simulated->code;
  const auto work = [this, code = listed_, options = setup_.run,
                     run = explorer_->run()](Progress& progress) -> Background::Finish {
    const std::string cubin = runner_.cubin_of(run, *code, options, &progress);
    return [this, code, lines = instructions_in(runner_.compiler().disassemble(cubin, &progress), code->symbol)] {
      if (code == listed_) listing_ = lines;
    };
  };
  disassembly_.start(work, [this](const std::string& message) { listing_ = {message}; });
}

void Session::cancel() {
  if (simulation_.progress() != nullptr) problem_ = "The run was stopped.";
  for (Background* work : {&simulation_, &measurement_, &disassembly_}) work->cancel();
}

void Session::poll() {
  for (Background* work : {&simulation_, &measurement_, &disassembly_}) work->poll();
  if (!explorer_ || simulation_.progress() != nullptr || !problem_.empty()) return;
  // Simulation is deterministic, so the detail of another block is had by running again.
  const Selection& selection = explorer_->selection();
  const Sides* threads = explorer_->threads();
  const bool lacks_block = threads != nullptr && threads->simulated->trace.detail_of(selection.block) == nullptr &&
                           asked_for_.first != selection.block;
  const bool lacks_tile =
      explorer_->tiles() != nullptr && explorer_->tile_block() == nullptr && asked_for_.second != selection.tile_block;
  if (lacks_block || lacks_tile) run_again();
}

const Progress* Session::progress() const {
  for (const Background* work : {&measurement_, &simulation_, &disassembly_}) {
    if (work->progress() != nullptr) return work->progress();
  }
  return nullptr;
}

std::optional<Settings> Session::nearest_recorded() const {
  const auto distance = [&](const Settings& other) {
    double sum = 0;
    for (const auto& [name, value] : settings())
      sum += other.contains(name) ? std::abs(std::asinh(value.real) - std::asinh(other.at(name).real)) : 0;
    return sum;
  };
  return recorded_settings_.empty() ? std::nullopt : std::optional(std::ranges::min(recorded_settings_, {}, distance));
}

}  // namespace warploom::app
