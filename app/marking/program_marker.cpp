#include "app/marking/program_marker.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "app/marking/mistakes.h"
#include "app/marking/outputs.h"
#include "sim/os/process.h"

namespace warploom::app {
namespace {

constexpr uint64_t kTimesTheAnswersLaunches = 100;
constexpr uint64_t kLaunchesAlwaysAllowed = 1000;

// The sources in a folder of their own. A header may lie a few folders up, but no path may lead out.
class Workplace {
 public:
  explicit Workplace(const Scenario& scenario) {
    const os::Path deep = folder_.path() / "a/b/c";
    for (const auto& [path, text] : scenario.files) {
      os::Path file = (deep / path).lexically_normal();
      if (path == scenario.main.source) source = file = file.replace_extension(".cu");
      if (!file.generic_string().starts_with(folder_.path().generic_string() + "/")) continue;
      create_directories(file.parent_path());
      os::write_file(file, text);
    }
  }

  os::Path source;

 private:
  os::ScratchFolder folder_;
};

// Stops a program that waits for ever, and so uses up no processor time.
class Watchdog {
 public:
  Watchdog(std::chrono::duration<double> patience, const Progress* outer)
      : thread_([=, this](const std::stop_token& stop) {
          const auto deadline = std::chrono::steady_clock::now() + patience;
          std::mutex mutex;
          std::unique_lock lock(mutex);
          while (!std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(50),
                                                         [&] { return stop.stop_requested(); }))
            progress.cancelled = std::chrono::steady_clock::now() > deadline || (outer != nullptr && outer->cancelled);
        }) {}

  Progress progress;

 private:
  std::jthread thread_;
};

bool says(const Message& message, MessageId id) {
  return message.id() == id.name || std::ranges::any_of(message.arguments(), [&](const Message::Argument& it) {
           return std::holds_alternative<Message>(it.value) && says(std::get<Message>(it.value), id);
         });
}

}  // namespace

ProgramMarker::ProgramMarker(std::shared_ptr<const Scenario> task, Profile gpu, gpu::Compiler compiler,
                             gpu::Compiler::Options limits, RunOptions options)
    : task_(std::move(task)),
      rules_(rules_of(*task_)),
      gpu_(std::move(gpu)),
      compiler_(std::move(compiler)),
      limits_(std::move(limits)),
      options_(std::move(options)) {
  Progress* progress = options_.simulation.progress;
  const runtime::Built built =
      runtime::build({.sources = {task_->path.parent_path() / task_->main.source}, .limits = limits_},
                     gpu_.architecture, compiler_.toolkit(), progress);
  for (size_t i = 0; i < rules_.program->arguments.size(); ++i) {
    ProgramTrace answer = run(built, i, progress);
    const Judgement own = judge(answer, answer);
    if (!own.failures.empty())
      refuse("task.answer_fails"_id,
             {{"file", task_->name}, {"source", task_->main.source}, {"reason", own.failures[0].reason}});
    answers_.push_back(std::move(answer));
  }
}

// Throws InputError if it was stopped for a reason that is not the program's fault.
ProgramTrace ProgramMarker::run(const runtime::Built& built, size_t index, Progress* progress) const {
  const ProgramRules& rules = *rules_.program;
  Watchdog watchdog(os::patience_for(double(rules.cpu_seconds)), progress);
  runtime::Options options{.simulation = {.timing = launch::Timing::off,
                                          .instruction_budget = options_.simulation.instruction_budget,
                                          .progress = &watchdog.progress},
                           .most_memory_bytes = rules.memory_bytes,
                           .keeps_launches = false};
  options.on_launch = [&](uint64_t launch, const std::string&) {
    if (index >= answers_.size()) return;
    const uint64_t most =
        std::max(kTimesTheAnswersLaunches * answers_[index].record.totals.launches, kLaunchesAlwaysAllowed);
    if (launch > most) refuse("program.many_launches"_id, {{"most", most}});
  };
  const os::ScratchFolder folder;
  ProgramTrace trace{.name = built.name + ".cu",
                     .record = runtime::serve(built,
                                              {.arguments = rules.arguments[index],
                                               .folder = folder.path(),
                                               .limits = {rules.cpu_seconds, rules.memory_bytes}},
                                              options, gpu_, compiler_)};
  if (progress != nullptr) progress->stop_if_cancelled();
  const Message& stopped = trace.record.stopped;
  if (says(stopped, "native.interrupted"_id)) refuse("program.stalled"_id);
  if (!stopped.empty() && !says(stopped, "program.out_of_time"_id) && !says(stopped, "program.many_launches"_id) &&
      !has_error(trace.findings()))
    refuse(stopped);
  return trace;
}

Judgement ProgramMarker::judge(const ProgramTrace& trace, const ProgramTrace& answer) const {
  const runtime::Record& record = trace.record;
  Judgement judgement{mistakes_among(trace.findings(), trace.name, rules_)};
  if (!judgement.failures.empty()) judgement.unmet.insert(need::kNoErrors);
  const auto fail = [&](Verdict verdict, const char* need) {
    judgement.failures.push_back(std::move(verdict));
    judgement.unmet.insert(need);
  };
  if (!record.stopped.empty()) {
    fail({"limit", record.stopped}, need::kOutput);
    return judgement;
  }
  if (record.exit_status != answer.record.exit_status)
    fail({"program", {"program.status"_id, {{"status", record.exit_status}, {"wanted", answer.record.exit_status}}}},
         need::kOutput);
  if (const Verdict printed =
          compare_printed(record.output, answer.record.output, rules_.printed_in_order, {task_->rtol, task_->atol});
      !printed.passes())
    fail(printed, need::kOutput);
  if (record.totals.launches == 0 && answer.record.totals.launches > 0)
    fail({"serial", "program.no_launch"_id}, need::kParallel);
  return judgement;
}

Mark ProgramMarker::run_all(const Scenario& submission, Progress* progress) const {
  const Workplace workplace(submission);
  runtime::BuildRequest request{.sources = {workplace.source}, .limits = limits_};
  request.limits.cache.clear();  // which would know it by a path that never comes again
  runtime::Built built;
  try {
    built = runtime::build(request, gpu_.architecture, compiler_.toolkit(), progress);
  } catch (const gpu::ToolFailed&) {
    throw;
  } catch (const InputError& error) {
    if (error.message.id().starts_with("system.")) throw;
    return failed(compile_failures(error, workplace.source.filename().string()), rules_);
  }
  Tally tally(*task_, rules_, options_.changes);
  for (size_t i = 0; i < answers_.size(); ++i) {
    Judgement judgement = judge(run(built, i, progress), answers_[i]);
    const std::string arguments = fmt::to_string(fmt::join(rules_.program->arguments[i], " "));
    for (Verdict& it : judgement.failures) {
      if (!arguments.empty())
        it.reason = {"program.with_arguments"_id, {{"arguments", arguments}, {"reason", it.reason}}};
    }
    tally.add({}, std::move(judgement));
  }
  return tally.mark();
}

Mark ProgramMarker::mark(const Submission& submission, Progress* progress) const try {
  if (submission.problem.empty()) return run_all(*with_submission(*task_, submission), progress);
  return submission.is_unreadable ? Mark{.fault = submission.problem} : failed({{"file", submission.problem}}, rules_);
} catch (const InputError& error) {
  return {.fault = error.message};
} catch (const std::bad_alloc&) {
  return {.fault = "verdict.memory"_id};
} catch (const std::filesystem::filesystem_error& error) {
  return {.fault = Message::as_is(error.what())};
}

}  // namespace warploom::app
