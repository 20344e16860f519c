#include "app/marking/marker.h"

#include <algorithm>
#include <deque>
#include <future>

#include "app/marking/expected.h"
#include "app/marking/figure_limits.h"
#include "app/marking/fitting.h"
#include "app/marking/mistakes.h"
#include "app/marking/outputs.h"
#include "app/text/suggestion.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/device/fit.h"

namespace warploom::app {
namespace {

// A submission gets a hundred times the power of ten that the answer fits in, so an endless loop costs little.
constexpr uint64_t kSmallestBudget = 100'000;
constexpr uint64_t kTimesTheAnswer = 100;

// A task need not name its only kernel, but a submission may have more.
bool has_several_kernels(const Scenario& submission) {
  std::string code;
  for (const auto& [path, text] : submission.files) {
    if (path == submission.main.source || is_header(path) || path.ends_with(".cu")) code += only_code(text);
  }
  return code.find("_global__") != code.rfind("_global__");
}

std::vector<std::string> varied_in(const Settings& settings, const Rules& rules) {
  std::vector<std::string> varied;
  for (const auto& [name, value] : settings) {
    if (std::ranges::any_of(rules.settings, [&](const Settings& it) { return it.contains(name); }))
      varied.push_back(fmt::format("{} = {}", name, value.to_string()));
  }
  return varied;
}

Message occasion_of(const std::vector<std::string>& varied, bool is_seeded) {
  if (varied.empty()) return is_seeded ? "verdict.with_seeded"_id : Message();
  return {is_seeded ? "verdict.with_both"_id : "verdict.with_settings"_id, {{"settings", listed(varied)}}};
}

Message said_on(const Message& occasion, const Message& reason) {
  return occasion.empty() ? reason : occasion.with({"reason", reason});
}

// The compiler broke down, or it took the source and we could not read what it made.
bool is_our_fault(const InputError& error, const std::string& source) {
  const bool is_in_ptx = !error.remarks.empty() && error.remarks.front().file == source + ".ptx";
  return is_in_ptx || error.message.id() == ("compile.nvrtc_failed"_id).name ||
         error.message.id().starts_with("tile_ir.") || error.message.id().starts_with("system.") ||
         error.message.id().starts_with("binary.") || dynamic_cast<const gpu::ToolFailed*>(&error) != nullptr ||
         dynamic_cast<const gpu::ToolMissing*>(&error) != nullptr;
}

// Whether a real GPU would take the launch. What goes wrong after that is the simulator's doing.
Verdict judge_launch(const Job& job, const Code& code, const Code& answer, const Profile& gpu) try {
  if ((code.tiles == nullptr) != (answer.tiles == nullptr)) {
    refuse("verdict.wrong_kind"_id,
           {{"kernel", code.name}, {"qualifier", answer.tiles != nullptr ? "__tile_global__" : "__global__"}});
  }
  bind(job, code);
  if (code.threads) checked_occupancy(*code.threads, job.shape, gpu);
  return {};
} catch (const InputError& error) {
  return {"launch", error.remarks.empty() ? error.message : error.remarks.front().message};
}

}  // namespace

Marker::Marker(std::shared_ptr<const Scenario> task, Profile gpu, gpu::Compiler compiler, RunOptions options)
    : task_(std::move(task)),
      rules_(rules_of(*task_)),
      gpu_(std::move(gpu)),
      compiler_(std::move(compiler)),
      options_(std::move(options)) {
  if (rules_.program) refuse("task.is_a_program"_id, {{"file", task_->name}});
  std::vector<Settings> wanted = rules_.settings;
  wanted.emplace(wanted.begin());
  for (Settings& changes : wanted) {
    changes.insert(options_.changes.begin(), options_.changes.end());
    const Settings settings = task_->settings_with(changes);
    if (std::ranges::count(expected_, settings, &Expected::settings) > 0) continue;
    const Expected& expected = expected_.emplace_back(run_answer(settings));
    const Judgement own = judge(expected.answer, expected, {*task_, rules_, options_.changes});
    if (own.failures.empty()) continue;
    refuse("task.answer_fails"_id, {{"file", task_->name},
                                    {"source", task_->main.source},
                                    {"reason", said_on(expected.occasion, own.failures[0].reason)}});
  }
  setting_count_ = expected_.size();
  if (rules_.seed) add_seeded_runs();
}

std::vector<const Trial*> Marker::answers() const {
  std::vector<const Trial*> all;
  for (const Expected& it : std::span(expected_).first(setting_count_)) all.push_back(&it.answer);
  return all;
}

Marker::Expected Marker::run_answer(const Settings& settings) const {
  const Job job = make_job(*task_, task_->main, settings, options_.as_written, options_.limits);
  std::vector<std::string> names;
  std::ranges::transform(job.buffers, std::back_inserter(names), &Buffer::name);
  for (const std::string& name : rules_.buffers) {
    if (std::ranges::count(names, name) == 0)
      refuse(sentences({{"task.no_buffer"_id, {{"file", task_->name}, {"name", name}}},
                        did_you_mean(name, names),
                        {"task.buffers"_id, {{"names", listed(names)}}}}));
  }
  if (!job.expectations.empty()) require_as_expected(task_, settings, gpu_, compiler_, options_);
  const auto code = compile(job, gpu_.architecture, compiler_, options_.simulation.progress);
  const uint64_t most = options_.simulation.instruction_budget;
  const bool is_users_own = most != launch::Options().instruction_budget;
  for (uint64_t budget = is_users_own ? most : kSmallestBudget;; budget = std::min(10 * budget, most)) {
    Trial answer(
        job, code, gpu_,
        {.timing = launch::Timing::off, .instruction_budget = budget, .progress = options_.simulation.progress});
    const std::vector<Verdict> mistakes = mistakes_in(answer, rules_);
    if (budget < most && std::ranges::count(mistakes, "limit", &Verdict::kind) > 0) continue;
    Settings figures = mistakes.empty() ? figures_for(rules_.limits, answer, settings) : Settings();
    return {settings,           occasion_of(varied_in(settings, rules_), false), {}, std::move(answer),
            std::move(figures), std::min(kTimesTheAnswer * budget, most)};
  }
}

void Marker::add_seeded_runs() {
  expected_.reserve(2 * setting_count_);
  for (size_t i = 0; i < setting_count_; ++i) {
    const Expected& plain = expected_[i];
    const Trial& answer = plain.answer;
    const SeededInputs inputs =
        seed_inputs(task_->main.at(plain.settings), answer, rules_, uint64_t(*rules_.seed) << 16 | i);
    if (inputs.empty()) continue;
    std::vector<std::string> varied = varied_in(plain.settings, rules_);
    std::ranges::move(inputs.scalars_in_words(answer.job()), std::back_inserter(varied));
    expected_.push_back({plain.settings,
                         occasion_of(varied, !inputs.buffers.empty()),
                         inputs,
                         Trial(inputs.applied_to(answer.job()), answer.side().code, gpu_, answer.options()),
                         {},
                         plain.instruction_budget});
  }
}

Judgement Marker::judge(const Trial& trial, const Expected& expected, const Tally& so_far) const {
  Judgement judgement{mistakes_in(trial, rules_)};
  if (!judgement.failures.empty()) judgement.unmet.insert(need::kNoErrors);
  if (!trial.trace().ran_to_end) judgement.unmet.insert(need::kOutput);
  if (!trial.trace().ran_to_end) return judgement;

  const auto compare = [&](const Verdict& verdict) {
    if (verdict.passes()) return;
    judgement.failures.push_back(verdict);
    judgement.unmet.insert(need::kOutput);
  };
  const Tolerance tolerance{task_->rtol, task_->atol, !expected.inputs.empty()};
  for (size_t i = 0; i < trial.buffers().size(); ++i) {
    const std::string& name = trial.buffers()[i].name;
    if (rules_.buffers.empty() || std::ranges::count(rules_.buffers, name) > 0)
      compare(compare_buffer(trial, expected.answer, i, tolerance, !so_far.has("output", name)));
  }
  compare(compare_printed(trial.trace().printed, expected.answer.trace().printed, rules_.printed_in_order, tolerance));
  // The limits were set with the task's own inputs in mind, and a wrong kernel's speed says nothing.
  if (expected.inputs.empty() && !judgement.unmet.contains(need::kOutput)) judge_efficiency(trial, expected, judgement);
  return judgement;
}

void Marker::judge_efficiency(const Trial& trial, const Expected& expected, Judgement& judgement) const {
  const auto hold = [&](const Verdict& verdict, const std::string& need) {
    if (verdict.passes()) return;
    judgement.failures.push_back(verdict);
    judgement.unmet.insert(need);
  };
  if (!rules_.limits.empty()) {
    Settings names = expected.settings;
    names.merge(figures_for(rules_.limits, trial, expected.settings));
    for (const auto& [name, value] : expected.figures) names["answer." + name] = value;
    for (const FigureLimit& limit : rules_.limits) hold(hold_to(limit, names, trial.side()), limit.name);
  }
  if (rules_.serial_limit) hold(judge_serial_work(trial, expected.answer, *rules_.serial_limit), need::kParallel);
}

Job Marker::job_for(const Scenario& submission, const Settings& settings) const {
  Plan plan = submission.main.at(settings);
  plan.variants.clear();
  const auto expected = std::ranges::find(expected_, settings, &Expected::settings);
  const std::string& name = expected->answer.side().code->name;
  const std::vector<Buffer>& buffers = expected->answer.buffers();
  const std::string instance = with_template_arguments(name, submission.files.at(plan.source),
                                                       buffers.empty() ? Element::f32 : buffers.front().element);
  if (instance != name || (plan.kernel.empty() && has_several_kernels(submission))) plan.kernel = instance;
  return make_job(submission, plan, settings, options_.as_written, options_.limits);
}

std::shared_ptr<const Code> Marker::compiled(const Scenario& submission, const Settings& settings,
                                             Progress* progress) const {
  return compile(job_for(submission, settings), gpu_.architecture, compiler_, progress);
}

Judgement Marker::run_once(const Expected& expected, const Job& job, const std::shared_ptr<const Code>& code,
                           const Tally& so_far, Progress* progress) const {
  const Job fitted = with_scalars_converted(expected.inputs.applied_to(job), *code);
  if (const Verdict launch = judge_launch(fitted, *code, *expected.answer.side().code, gpu_); !launch.passes())
    return {{launch}, {need::kOutput}};
  const Trial trial(
      fitted, code, gpu_,
      {.timing = launch::Timing::off, .instruction_budget = expected.instruction_budget, .progress = progress});
  Judgement judgement = judge(trial, expected, so_far);
  for (Verdict& failure : judgement.failures) failure.reason = said_on(expected.occasion, failure.reason);
  return judgement;
}

Mark Marker::run_all(const Scenario& submission, Progress* progress) const {
  Tally tally(*task_, rules_, options_.changes);
  std::map<std::string, std::shared_ptr<const Code>> codes;  // a define may follow the settings
  std::vector<Settings> endless;                             // other inputs would only take as long to fail again
  for (const Expected& expected : expected_) {
    if (!expected.inputs.empty() && std::ranges::count(endless, expected.settings) > 0) continue;
    const Job job = job_for(submission, expected.settings);
    const auto [code, is_new] = codes.try_emplace(code_key(job, gpu_.architecture));
    Judgement not_compiled{.unmet = {need::kCompiles, need::kOutput}};
    try {
      if (is_new) code->second = compile(job, gpu_.architecture, compiler_, progress);
    } catch (const InputError& error) {
      const std::string& source = job.request.files.front().name;
      if (is_our_fault(error, source)) throw;
      refuse_if_library_is_missing(error, job.request.files);
      not_compiled.failures = compile_failures(error, source);
    }
    const Judgement judgement = code->second ? run_once(expected, job, code->second, tally, progress) : not_compiled;
    if (std::ranges::count(judgement.failures, "limit", &Verdict::kind) > 0) endless.push_back(expected.settings);
    tally.add(expected.settings, judgement);
  }
  return tally.mark();
}

Mark Marker::mark(const Scenario& submission, Progress* progress) const try {
  return run_all(submission, progress);
} catch (const Cancelled&) {
  throw;
} catch (const InputError& error) {
  // The answer may have come from the cache. A tool that only this submission needs costs only its row.
  if (compiler_.toolkit().nvrtc.empty()) throw;
  return {.fault = error.message};
} catch (const std::bad_alloc&) {
  return {.fault = "verdict.memory"_id};
} catch (const std::exception& error) {
  return {.fault = {"command.our_bug"_id, {{"text", error.what()}}}};
}

Mark Marker::mark(const Submission& submission, Progress* progress) const {
  if (submission.is_unreadable && !submission.problem.empty()) return {.fault = submission.problem};
  std::shared_ptr<const Scenario> scenario;
  try {
    if (!submission.problem.empty()) refuse(submission.problem);
    scenario = with_submission(*task_, submission);
  } catch (const InputError& error) {
    return failed({{"file", error.message}}, rules_);
  }
  return mark(*scenario, progress);
}

void share_out(size_t count, int threads, Progress& progress, const std::function<void(size_t, Progress*)>& work) {
  using namespace std::chrono_literals;
  progress.begin("stage.marking"_id, count);
  std::atomic<size_t> next = 0;
  // Each thread has a Progress of its own, so that the caller's goes on counting submissions.
  std::deque<Progress> parts(std::min<size_t>(threads, count));
  std::vector<std::future<void>> workers;
  workers.reserve(parts.size());
  for (Progress& part : parts) {
    workers.push_back(std::async(std::launch::async, [&] {
      for (size_t i = next++; i < count; i = next++, ++progress.done) {
        part.stop_if_cancelled();
        work(i, &part);
      }
    }));
  }
  for (std::future<void>& worker : workers) {
    while (worker.wait_for(50ms) != std::future_status::ready) {
      for (Progress& part : parts) part.cancelled = progress.cancelled.load();
    }
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace warploom::app
