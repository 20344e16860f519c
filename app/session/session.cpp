#include "app/session/session.h"

#include <algorithm>

#include "app/guess/fillings.h"
#include "app/installed/installed.h"
#include "app/marking/marker.h"
#include "app/program/kept_scenario.h"
#include "app/text/text_file.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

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

// A file that does not load can still be mended.
std::map<std::string, std::string> texts_of(const Document& document, const Loaded* loaded,
                                            const Settings& settings) try {
  std::map<std::string, std::string> texts = document.edits;
  if (loaded == nullptr || loaded->launch != 0 || !loaded->scenario) {
    if (!is_trace_file(document.path)) texts.try_emplace(document.path.filename().string(), document.source_text());
    return texts;
  }
  const Scenario& scenario = *loaded->scenario;
  if (!document.is_source() && !scenario.path.empty() && !loaded->task) texts.try_emplace(scenario.name, scenario.text);
  Settings all = settings;
  all.insert(loaded->settings.begin(), loaded->settings.end());
  for (const Plan* plan : {&scenario.main, scenario.has_twin(all) ? &*scenario.tile : &scenario.main})
    texts.try_emplace(plan->at(all).source, scenario.files.at(plan->at(all).source));
  return texts;
} catch (const InputError&) {
  return document.edits;
}

}  // namespace

Session::Session(const Setup& setup, const std::function<void()>& wake)
    : recovery(setup.recovery_folder),
      setup_(setup),
      runner_({installed_toolkit(), setup.compiler}),
      wish_{.model = setup.model, .options = setup.run},
      simulation_(wake),
      measurement_(wake),
      program_(wake),
      listing_(wake),
      sweep_(wake),
      verdict_(wake),
      debugging_(runner_.compiler(), wake) {}

// What the command line set holds for the first file only.
void Session::open(Document document, size_t step) {
  cancel();
  RunOptions options = wish_.options;
  if (!wish_.document.path.empty()) {
    options.changes.clear();
    options.as_written = false;
  }
  options.keeps_detail = true;
  const bool goes_to_step = options.changes.empty() && !is_trace_file(document.path);
  wish_ = {.document = std::move(document),
           .most_trace_bytes = setup_.most_trace_bytes,
           .model = wish_.model,
           .options = options,
           .step = step,
           .goes_to_step = goes_to_step,
           .keeps_step_model = goes_to_step};
  debugging_.forget();
  shown_ = {};
  loaded_ = nullptr;
  explorer_ = nullptr;
  arrival_ = nullptr;
  editable_.clear();
  has_main_ = false;
  problem_ = {};
  gpu_problem_ = {};
  shows_beneath_ = false;
  run_again();
}

void Session::set(const Settings& changes) {
  for (const auto& [name, value] : changes) wish_.options.changes[name] = value;
  wish_.goes_to_step = false;
  run_again();
}

void Session::set_model(const std::string& model) {
  wish_.model = model;
  wish_.keeps_step_model = false;
  wish_.quoted = nullptr;
  run_again();
}

void Session::set_as_written(bool as_written) {
  wish_.options.as_written = as_written;
  run_again();
}

void Session::show_beneath(bool shows, const std::optional<Selection>& where) {
  next_selection_ = where;
  shows_beneath_ = shows;
  wish_.looks_beneath |= shows;
  run_again();
}

void Session::look_beneath() {
  if (!std::exchange(wish_.looks_beneath, true)) run_again();
}

void Session::go_to_step(size_t index) {
  if (!explorer_ || index >= explorer_->run().scenario->steps.size()) return;
  wish_.step = index;
  wish_.goes_to_step = wish_.keeps_step_model = true;
  wish_.options.as_written = false;
  run_again();
}

void Session::edit(const std::string& file, const std::string& text) {
  wish_.document.edit(file, std::exchange(editable_[file], text), text);
  note_change_of_source();
}

Message Session::save() { return wish_.document.save_edits(); }

void Session::prefer_edits(const std::string& file) {
  wish_.document.originals[file] = decode_text(os::read_file(document().path.parent_path() / file, kLargestSource));
}

void Session::drop_edits(const std::string& file) {
  wish_.document.edits.erase(file);
  wish_.document.originals.erase(file);
  note_change_of_source();
}

void Session::reload_if_changed() {
  if (loaded_ && loaded_->has_changed_on_disk()) note_change_of_source();
}

const Draft* Session::draft() const {
  return document().draft ? &*document().draft : loaded_ && loaded_->guess ? &*loaded_->guess : nullptr;
}

void Session::set_draft(Draft draft) {
  fit_to_pictures(draft, files_beside(document().path));
  for (const Draft::Constant& before : this->draft()->constants) {
    const auto now = std::ranges::find(draft.constants, before.name, &Draft::Constant::name);
    if (now == draft.constants.end() || now->value != before.value) wish_.options.changes.erase(before.name);
  }
  wish_.document.set_draft(std::move(draft));
  load_again();
}

void Session::choose_kernel(const std::string& kernel) {
  wish_.options.changes.clear();
  wish_.document.kernel = kernel;
  wish_.document.draft.reset();
  load_again();
}

void Session::save_scenario(const os::Path& path) {
  Draft launch = draft() != nullptr ? *draft() : document().guess();
  for (Draft::Constant& constant : launch.constants) {
    if (const auto set = settings().find(constant.name); set != settings().end() && !set->second.is_real)
      constant.value = set->second.to_string();
  }
  wish_.document.save_scenario(path, launch);
  open({path});
}

void Session::note_change_of_source() {
  wish_.document.is_program_stale = document().is_source() && document().program;
  if (document().is_source()) wish_.document.launch = 0;
  load_again();
}

void Session::read_texts() {
  editable_ = texts_of(document(), loaded_.get(), settings());
  has_main_ = !kIsInBrowser && source_has_main();
}

void Session::load_again() {
  wish_.loaded = nullptr;
  wish_.quoted = nullptr;
  run_again();
}

void Session::run_again() {
  if (explorer_) wish_.selection = explorer_->selection();
  Wish wish = wish_;
  // A launch that is guessed anew keeps only the sliders that were moved.
  if (!wish.loaded && !wish.document.draft && shown_.loaded && shown_.loaded->guess) {
    const Settings& guessed = shown_.loaded->settings;
    std::erase_if(wish.options.changes,
                  [&](const auto& it) { return guessed.contains(it.first) && guessed.at(it.first) == it.second; });
  }
  const auto work = [this, wish](Progress& progress) -> Background::Finish {
    return [this, outcome = work_out(wish, runner_, progress), goes_to_step = wish.goes_to_step] {
      loaded_ = outcome.loaded;
      problem_ = outcome.problem;
      if (outcome.run) show(outcome, goes_to_step && outcome.step != nullptr);
      read_texts();
    };
  };
  simulation_.start(work, [this](const Problem& problem) {
    problem_ = problem;
    read_texts();
  });
}

void Session::show(const Outcome& outcome, bool goes_to_step) {
  edition_ += outcome.loaded != shown_.loaded;
  if (outcome.loaded != shown_.loaded && !outcome.loaded->recording_problem.empty())
    gpu_problem_ = outcome.loaded->recording_problem;
  shown_ = outcome;
  wish_.loaded = outcome.loaded;
  wish_.quoted = outcome.quoted;
  wish_.options.changes = outcome.run->settings;
  wish_.goes_to_step = false;
  wish_.was_shown = true;
  arrival_ = goes_to_step ? outcome.step : nullptr;
  if (goes_to_step) shows_beneath_ = arrival_->shows_beneath;
  wish_.looks_beneath |= shows_beneath_;
  const Selection selection =
      explorer_ && !goes_to_step ? next_selection_.value_or(explorer_->selection()) : outcome.selection;
  next_selection_.reset();
  explorer_ = std::make_unique<Explorer>(outcome.run, shows_beneath_, selection);
  if (goes_to_step && arrival_->tile_line > 0) {
    explorer_->select_tile(arrival_->block, 0);
    explorer_->select_tile_line(arrival_->tile_line, arrival_->round);
  }
  if (goes_to_step) debugging_.forget();
  follow_with_debugger();
  if (goes_to_step) arrive_at(*arrival_);
}

void Session::arrive_at(const TourStep& step) {
  if (step.round > 0 && step.tile_line == 0) explorer_->select_round(step.line, step.round);
  if (step.cycle) explorer_->select_cycle(*step.cycle);
  debugging_.watches = step.watches;
  if (step.view == ViewKind::debug && step.tile_line == 0)
    debugging_.go_to_pass(step.block, step.warp, step.line, std::max(step.round, 1));
  if (!step.element.empty()) debugging_.ask(step.element);
}

const ProgramTrace* Session::program() const {
  return document().program ? document().program.get() : loaded_ ? loaded_->program.get() : nullptr;
}

void Session::show_launch(uint64_t launch) {
  if (!document().program) wish_.document.program = loaded_->program;
  wish_.document.launch = launch;
  wish_.options.changes.clear();
  wish_.goes_to_step = launch == 0;
  load_again();
}

void Session::save_launch(const os::Path& folder) {
  const auto work = [this, folder, loaded = shown_.loaded](Progress&) -> Background::Finish {
    return [this, path = app::save_scenario(*loaded->program, *loaded->program->kept(loaded->launch), folder,
                                            runner_.compiler())] { open({path}); };
  };
  program_.start(work, [this](const Problem& problem) { problem_ = problem; });
}

Awaited<std::vector<std::string>> Session::machine_listing() {
  const std::shared_ptr<const Code> code = explorer_->threads()->simulated->code;
  const auto prepare = [&] {
    return [this, code, options = wish_.options, run = shown_.run](Progress& progress) {
      const std::string cubin = runner_.cubin_of(*run, *code, options, &progress);
      return instructions_in(runner_.compiler().disassemble(cubin, &progress), code->symbol);
    };
  };
  return {listing_.get(code->key, prepare), listing_.problem()};
}

Awaited<Sweep> Session::sweep_of(const std::string& parameter) {
  std::string key = fmt::format("{} {} {} {}", edition_, parameter, shown_.run->gpu.name,
                                shown_.run->main.simulated->code->as_written);
  for (const auto& [name, value] : shown_.run->settings) key += name == parameter ? "" : " " + value.to_string();
  const auto prepare = [&] {
    std::vector<Run> recorded = wish_.measured;
    std::ranges::copy(shown_.loaded->recorded, std::back_inserter(recorded));
    return [this, parameter, recorded, options = wish_.options, run = shown_.run](Progress& progress) mutable {
      options.simulation.progress = &progress;
      return sweep(*run, parameter, recorded, runner_, options);
    };
  };
  return {sweep_.get(key, prepare), sweep_.problem()};
}

Awaited<Verdict> Session::verdict() {
  const auto prepare = [&] {
    return [this, loaded = shown_.loaded, options = setup_.run](Progress& progress) mutable {
      options.changes.clear();
      options.simulation.progress = &progress;
      return Marker(loaded->task, loaded->profile(setup_.model), runner_.compiler(), options)
          .mark(*loaded->scenario, &progress)
          .first();
    };
  };
  return {verdict_.get(std::to_string(edition_), prepare), verdict_.problem()};
}

void Session::follow_with_debugger() {
  const auto make = [run = shown_.run, loaded = shown_.loaded, options = setup_.run] {
    debug::Subject subject{make_job(*run->scenario, run->scenario->main, run->settings, false, options.limits),
                           run->gpu, options.simulation.instruction_budget, spare_codes_in(loaded->recorded)};
    if (loaded->launch != 0) subject.job.request.defines = loaded->program->defines;
    return subject;
  };
  debugging_.follow(shown_.run->main.fingerprint + shown_.run->gpu.name, make);
}

void Session::cancel() {
  if (simulation_.progress() != nullptr) problem_ = {"session.stopped"_id};
  for (Background* work : all_work_) work->cancel();
}

void Session::poll() {
  for (Background* work : all_work_) work->poll();
  debugging_.poll();
  if (!explorer_ || simulation_.progress() != nullptr || !problem().empty()) return;
  // Simulation is deterministic, so the detail of another block is had by running again.
  const Selection& selection = explorer_->selection();
  const Sides* threads = explorer_->threads();
  const bool lacks_block = threads != nullptr && threads->simulated->trace.detail_of(selection.block) == nullptr &&
                           shown_.selection.block != selection.block;
  const bool lacks_tile = explorer_->tiles() != nullptr && explorer_->tile_block() == nullptr &&
                          shown_.selection.tile_block != selection.tile_block;
  if (lacks_block || lacks_tile) run_again();
}

const Progress* Session::progress() const {
  for (const Background* work : all_work_) {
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
  return shown_.recorded_settings.empty() ? std::nullopt
                                          : std::optional(std::ranges::min(shown_.recorded_settings, {}, distance));
}

}  // namespace warploom::app
