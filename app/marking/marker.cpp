#include "app/marking/marker.h"

#include <algorithm>
#include <deque>
#include <future>

#include "app/marking/figure_limits.h"
#include "app/marking/outputs.h"
#include "app/text/suggestion.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// A submission gets a hundred times the power of ten that the answer fits in, so an endless loop costs little.
constexpr uint64_t kSmallestBudget = 100'000;
constexpr uint64_t kTimesTheAnswer = 100;

Verdict first_error(const Trial& trial) {
  if (!has_error(trial.trace().findings)) return {};
  const Finding& it = trial.trace().findings.front();
  const std::string kind(name_of(it.kind));
  const bool is_own = it.file == trial.side().code->file;
  const Message place = is_own ? Message("text.line"_id, {{"line", it.line}})
                               : Message("text.line_of_file"_id, {{"file", it.file}, {"line", it.line}});
  return {
      kind, {"verdict.finding"_id, {{"kind", kind}, {"place", place}, {"problem", it.message}}}, is_own ? it.line : 0};
}

// Of all that a compiler said, the first error: "k.cu:6: error: ...".
Verdict compile_failure(const InputError& failure, const std::string& file) {
  const std::vector<std::string_view> lines = split(failure.what(), '\n');
  const auto error =
      std::ranges::find_if(lines, [](std::string_view it) { return it.find("error: ") != std::string_view::npos; });
  const bool has_line = !failure.remarks.empty() && failure.remarks.front().file == file;
  return {"compile", error == lines.end() ? failure.message : Message::as_is(*error),
          has_line ? failure.remarks.front().line : 0};
}

// A task need not name its only kernel, but a submission may have more.
bool has_several_kernels(const std::string& source) {
  const std::string code = only_code(source);
  return code.find("_global__") != code.rfind("_global__");
}

std::string varied_in(const Settings& settings, const Rules& rules) {
  std::vector<std::string> varied;
  for (const auto& [name, value] : settings) {
    if (std::ranges::any_of(rules.settings, [&](const Settings& it) { return it.contains(name); }))
      varied.push_back(fmt::format("{} = {}", name, value.to_string()));
  }
  return listed(varied);
}

Message with_settings(const std::string& varied, const Message& reason) {
  return varied.empty() ? reason : Message("verdict.with_settings"_id, {{"settings", varied}, {"reason", reason}});
}

}  // namespace

Marker::Marker(std::shared_ptr<const Scenario> task, Profile gpu, gpu::Compiler compiler, RunOptions options)
    : task_(std::move(task)),
      rules_(rules_of(*task_).value_or(Rules())),
      gpu_(std::move(gpu)),
      compiler_(std::move(compiler)),
      options_(std::move(options)) {
  std::vector<Settings> wanted = rules_.settings;
  wanted.emplace(wanted.begin());
  for (Settings& changes : wanted) {
    changes.insert(options_.changes.begin(), options_.changes.end());
    const Settings settings = task_->settings_with(changes);
    if (std::ranges::count(expected_, settings, &Expected::settings) > 0) continue;
    const Expected& expected = expected_.emplace_back(run_answer(settings, varied_in(settings, rules_)));
    if (const Verdict own = judge(expected.answer, expected); !own.passes())
      refuse("task.answer_fails"_id, {{"file", task_->name},
                                      {"source", task_->main.source},
                                      {"reason", with_settings(expected.varied, own.reason)}});
  }
}

Marker::Expected Marker::run_answer(const Settings& settings, const std::string& varied) const {
  const Job job = make_job(*task_, task_->main, settings, options_.as_written, options_.limits);
  std::vector<std::string> names;
  std::ranges::transform(job.buffers, std::back_inserter(names), &Buffer::name);
  for (const std::string& name : rules_.buffers) {
    if (std::ranges::count(names, name) == 0)
      refuse(sentences({{"task.no_buffer"_id, {{"file", task_->name}, {"name", name}}},
                        did_you_mean(name, names),
                        {"task.buffers"_id, {{"names", listed(names)}}}}));
  }
  const auto code = compile(job, gpu_.architecture, compiler_, options_.simulation.progress);
  const uint64_t most = options_.simulation.instruction_budget;
  const bool is_users_own = most != launch::Options().instruction_budget;
  for (uint64_t budget = is_users_own ? most : kSmallestBudget;; budget = std::min(10 * budget, most)) {
    Trial answer(
        job, code, gpu_,
        {.timing = launch::Timing::off, .instruction_budget = budget, .progress = options_.simulation.progress});
    if (budget < most && first_error(answer).kind == "limit") continue;
    Settings figures = has_error(answer.trace().findings) ? Settings() : figures_for(rules_.limits, answer, settings);
    return {settings, varied, std::move(answer), std::move(figures), std::min(kTimesTheAnswer * budget, most)};
  }
}

Verdict Marker::judge(const Trial& trial, const Expected& expected) const {
  Verdict verdict = first_error(trial);
  const Tolerance tolerance{task_->rtol, task_->atol};
  for (size_t i = 0; verdict.passes() && i < trial.buffers().size(); ++i) {
    if (rules_.buffers.empty() || std::ranges::count(rules_.buffers, trial.buffers()[i].name) > 0)
      verdict = compare_buffer(trial, expected.answer, i, tolerance);
  }
  if (verdict.passes())
    verdict =
        compare_printed(trial.trace().printed, expected.answer.trace().printed, rules_.printed_in_order, tolerance);
  if (!verdict.passes() || rules_.limits.empty()) return verdict;

  Settings names = expected.settings;
  names.merge(figures_for(rules_.limits, trial, expected.settings));
  for (const auto& [name, value] : expected.figures) names["answer." + name] = value;
  for (size_t i = 0; verdict.passes() && i < rules_.limits.size(); ++i)
    verdict = hold_to(rules_.limits[i], names, trial.side());
  return verdict;
}

// `code` is kept from one setting to the next, unless a define changes.
Verdict Marker::mark_at(const Expected& expected, const Scenario& submission, std::shared_ptr<const Code>& code,
                        Progress* progress) const {
  const Code& answer = *expected.answer.side().code;
  Plan plan = submission.main.at(expected.settings);
  if (plan.kernel.empty() && has_several_kernels(submission.files.at(plan.source))) plan.kernel = answer.name;
  const Job job = make_job(submission, plan, expected.settings, options_.as_written, options_.limits);
  try {
    if (!code || code->key != code_key(job, gpu_.architecture))
      code = compile(job, gpu_.architecture, compiler_, progress);
  } catch (const InputError& error) {
    // The answer may have come from the cache. A tool that only this submission needs fails only its row.
    if (compiler_.toolkit().nvrtc.empty()) throw;
    return compile_failure(error, job.request.files.front().name);
  }
  if ((code->tiles == nullptr) != (answer.tiles == nullptr)) {
    return {"launch",
            {"verdict.wrong_kind"_id,
             {{"kernel", code->name}, {"qualifier", answer.tiles != nullptr ? "__tile_global__" : "__global__"}}}};
  }
  try {
    const Trial trial(
        job, code, gpu_,
        {.timing = launch::Timing::off, .instruction_budget = expected.instruction_budget, .progress = progress});
    Verdict verdict = judge(trial, expected);
    if (!verdict.passes()) verdict.reason = with_settings(expected.varied, verdict.reason);
    return verdict;
  } catch (const InputError& error) {
    return {"launch", error.message};
  } catch (const std::bad_alloc&) {
    return {"limit", "verdict.memory"_id};
  }
}

Verdict Marker::mark(const Scenario& submission, Progress* progress) const {
  std::shared_ptr<const Code> code;
  for (const Expected& expected : expected_) {
    Verdict verdict = mark_at(expected, submission, code, progress);
    if (verdict.passes()) continue;
    verdict.settings = expected.settings;
    return verdict;
  }
  return {};
}

Verdict Marker::mark_file(const os::Path& file, Progress* progress) const {
  std::shared_ptr<const Scenario> submission;
  try {
    submission = with_submission(*task_, file);
  } catch (const InputError& error) {
    return {"file", error.message};
  }
  return mark(*submission, progress);
}

std::vector<Verdict> Marker::mark_files(const std::vector<os::Path>& files, Progress& progress) const {
  using namespace std::chrono_literals;
  progress.begin("stage.marking"_id, files.size());
  std::vector<Verdict> verdicts(files.size());
  std::atomic<size_t> next = 0;
  // Each thread has a Progress of its own, so that the caller's goes on counting files.
  std::deque<Progress> parts(std::min<size_t>(options_.simulation.host_threads, files.size()));
  std::vector<std::future<void>> threads;
  threads.reserve(parts.size());
  for (Progress& part : parts) {
    threads.push_back(std::async(std::launch::async, [&] {
      for (size_t i = next++; i < files.size(); i = next++, ++progress.done) {
        part.stop_if_cancelled();
        verdicts[i] = mark_file(files[i], &part);
      }
    }));
  }
  for (std::future<void>& thread : threads) {
    while (thread.wait_for(50ms) != std::future_status::ready) {
      for (Progress& part : parts) part.cancelled = progress.cancelled.load();
    }
  }
  for (std::future<void>& thread : threads) thread.get();
  return verdicts;
}

}  // namespace warploom::app
