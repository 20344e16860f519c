// warploom exec: a whole program. Standard output is the program's alone, so all that we say goes to standard error.
#include <mutex>

#include "app/cli/commands.h"
#include "app/cli/real_gpu.h"
#include "app/files/overwriting.h"
#include "app/installed/installed.h"
#include "app/program/kept_scenario.h"
#include "app/program/program_report.h"
#include "app/program/run_program.h"
#include "app/scenario/profiles.h"
#include "app/terminal/options.h"
#include "app/terminal/pace.h"
#include "app/terminal/terminal.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr int kMostDevices = 16;

struct Wishes {
  runtime::BuildRequest build;
  int devices = 1;
  bool counts_host_time = false;
  std::string optimisation;
  os::Path report;
  os::Path scenario_folder;
  uint64_t launch = 1;
  bool is_quiet = false;
  bool is_strict = false;
  const CLI::Option* checks = nullptr;
};

// The terminal is shared with the program, so progress comes as whole lines, and never while its own code runs.
class ProgressLines {
 public:
  ProgressLines(const Request& request, const launch::Options& options, bool is_quiet)
      : request_(request), progress_(*options.progress), pace_(way_to_hurry(options)) {
    if (!is_quiet)
      printer_ = std::jthread(
          [this](const std::stop_token& stop) { keep_ticking(stop, [this](double now) { print_lines(now); }); });
  }

  void begin_launch(uint64_t number, const std::string& kernel) {
    const std::scoped_lock lock(mutex_);
    launch_ = Message("exec.progress"_id).with({"number", number}).with({"kernel", kernel});
  }

  void end_launches() {
    const std::scoped_lock lock(mutex_);
    launch_ = {};
  }

 private:
  void print_lines(double now) {
    const std::scoped_lock lock(mutex_);
    const Message stage = pace_.look_at(progress_, now);
    if (stage.empty()) return;
    if (pace_.is_time_to_log(now))
      print_error(request_.say(launch_.empty() ? stage : launch_.with({"progress", stage})));
    if (const Message hint = pace_.take_hint(now); !hint.empty()) print_error(request_.say(hint));
  }

  const Request& request_;
  const Progress& progress_;
  Pace pace_;
  std::mutex mutex_;
  Message launch_;
  std::jthread printer_;
};

runtime::Options options_for(const Request& request, const Wishes& wishes) {
  runtime::Options options;
  options.simulation = request.run.simulation;
  // What a script relies on is checked in every block.
  if (wishes.checks->empty() && !wishes.is_strict && wishes.report.empty())
    options.simulation.checked_instructions = launch::kUsualCheckedInstructions;
  options.most_memory_bytes = request.run.limits.buffer_bytes;
  options.machine_bytes = request.run.limits.machine_bytes;
  options.devices = wishes.devices;
  options.keeps_launches = !request.save.empty();
  if (!wishes.scenario_folder.empty() || !request.save.empty()) options.must_keep = {wishes.launch};
  return options;
}

// A real GPU's timeline has the host's own time in it, so the one beside it counts that too.
runtime::Invocation invocation_for(const Request& request, Wishes& wishes) {
  runtime::Invocation invocation{
      .streams = request.save.empty() && !request.measures ? os::Streams::shared : os::Streams::copied,
      .counts_host_time = wishes.counts_host_time || request.measures};
  // What follows a program that is built already can only be its arguments.
  if (std::vector<os::Path>& sources = wishes.build.sources; runtime::is_executable(sources.front())) {
    for (const os::Path& word : std::span(sources).subspan(1)) invocation.arguments.push_back(word.string());
    sources.resize(1);
  }
  std::ranges::copy(request.program_arguments, std::back_inserter(invocation.arguments));
  return invocation;
}

ProgramTrace build_and_run(const Request& request, Wishes& wishes, const gpu::Compiler& compiler, RealGpu& real,
                           Progress& progress) {
  const runtime::Invocation invocation = invocation_for(request, wishes);
  wishes.build.limits = request.compiler;
  if (!wishes.optimisation.empty()) wishes.build.flags.push_back("-O" + wishes.optimisation);
  const Interruptible interruptible(progress);
  runtime::Options options = options_for(request, wishes);
  options.simulation.progress = &progress;
  ProgressLines lines(request, options.simulation, wishes.is_quiet);
  options.on_launch = [&](uint64_t number, const std::string& kernel) { lines.begin_launch(number, kernel); };
  const Profile model = request.model.empty() && real.profile
                            ? *real.profile
                            : load_profile(request.model.empty() ? kDefaultModel : request.model);
  ProgramTrace trace = run_program(wishes.build, options, model, compiler, invocation);
  if (progress.cancelled) return trace;
  lines.end_launches();
  real.measure(trace, request.force, [&] {
    return measure_program(wishes.build, real.profile->architecture, trace.record, compiler.toolkit(), invocation,
                           &progress);
  });
  return trace;
}

void write_scenario(const Request& request, const ProgramTrace& trace, const Wishes& wishes,
                    const gpu::Compiler& compiler) {
  const runtime::KeptLaunch* kept = trace.kept(wishes.launch);
  if (wishes.launch > trace.record.totals.launches)
    refuse("exec.no_launch"_id, {{"number", wishes.launch}, {"launches", trace.record.totals.launches}});
  if (kept == nullptr) refuse("exec.not_kept"_id, {{"number", wishes.launch}});
  const os::Path file = save_scenario(trace, *kept, wishes.scenario_folder, compiler);
  print_error(request.say({"exec.wrote"_id, {{"file", file.string()}}}));
}

int status_of(const ProgramTrace& trace, const Wishes& wishes) {
  const bool has_errors = has_error(trace.findings());
  if (!trace.record.stopped.empty()) return has_errors ? kKernelHasError : kBadInput;
  return trace.record.exit_status == 0 && wishes.is_strict && has_errors ? kKernelHasError : trace.record.exit_status;
}

int exec_command(const Request& request, Wishes& wishes) {
  require_safe_to_write({{request.save, Output::Kind::trace}, {wishes.report, Output::Kind::json}});
  const gpu::Compiler compiler(installed_toolkit(), request.compiler);
  const os::Path& first = wishes.build.sources.front();
  const bool is_saved = is_trace_file(first);
  if (request.measures && (is_saved || runtime::is_executable(first))) refuse("exec.gpu_needs_sources"_id);
  Progress progress;
  RealGpu real(request, compiler, progress);
  const ProgramTrace trace = is_saved ? load_program(first, request.most_trace_bytes)
                                      : build_and_run(request, wishes, compiler, real, progress);

  if (is_saved) print(trace.record.output);
  if (!wishes.is_quiet && !trace.log.empty()) print_error(trimmed(trace.log));
  if (!wishes.is_quiet) print_error(request.say(summary_of(trace)));
  if (wishes.is_quiet && !trace.record.stopped.empty())
    print_error(request.say({"exec.stopped"_id, {{"why", trace.record.stopped}}}));
  if (!request.save.empty()) save_program(request.save, trace);
  if (!wishes.report.empty()) os::write_file(wishes.report, to_json(trace));
  if (!wishes.scenario_folder.empty()) write_scenario(request, trace, wishes, compiler);
  if (!real.problem.empty()) print_error(request.say(real.problem));
  const int status = progress.cancelled ? kInterrupted : status_of(trace, wishes);
  return status == kFine && !real.problem.empty() ? kNoGpu : status;
}

}  // namespace

void describe_exec(CLI::App& app, Request& request) {
  const std::string building = request.say("exec.building"_id);
  const auto wishes = std::make_shared<Wishes>();
  CLI::App& exec = add_command(app, request, "exec", "exec.help"_id, {},
                               [wishes](Request& it) { return exec_command(it, *wishes); });
  exec.add_option("SOURCE", wishes->build.sources, request.say("exec.sources"_id))->required()->type_name("");
  const auto add_list = [&](const char* name, auto& list, const char* value, const std::string& help) {
    exec.add_option(name, list, help)->type_name(value)->allow_extra_args(false)->group(building);
  };
  add_list("-I", wishes->build.include_folders, "DIR", request.say("exec.look_for_headers"_id));
  add_list("-D", wishes->build.defines, "NAME[=VALUE]", request.say("exec.define"_id));
  add_list("-l", wishes->build.libraries, "NAME", request.say("exec.link"_id));
  add_list("--nvcc", wishes->build.flags, "=FLAG", request.say("exec.nvcc_flag"_id));
  exec.add_option("-O", wishes->optimisation, request.say("exec.optimise"_id))
      ->check(CLI::IsMember({"0", "1", "2", "3"}))
      ->type_name("")
      ->group(building);

  exec.add_option("--save", request.save, request.say("exec.save"_id))->type_name("OUT.wlt");
  exec.add_option("--report", wishes->report, request.say("exec.report"_id))->type_name("OUT.json");
  exec.add_option("--scenario", wishes->scenario_folder, request.say("exec.scenario"_id))->type_name("DIR");
  exec.add_option("--launch", wishes->launch, request.say("exec.launch"_id))
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("N")
      ->capture_default_str();
  exec.add_option("--devices", wishes->devices, request.say("exec.devices"_id))
      ->check(CLI::Range(1, kMostDevices).description(""))
      ->type_name("N")
      ->capture_default_str();
  exec.add_flag("--host-time", wishes->counts_host_time, request.say("exec.host_time"_id));
  exec.add_flag("--strict", wishes->is_strict, request.say("exec.strict"_id));
  exec.add_flag("-q,--quiet", wishes->is_quiet, request.say("exec.quiet"_id));
  exec.add_flag("--gpu", request.measures, request.say("exec.gpu"_id))->group(request.say("help.real_gpu"_id));
  exec.add_flag("--force", request.force, request.say("help.force"_id))->group(request.say("help.real_gpu"_id));
  add_run_options(exec, request);
  wishes->checks = exec.get_option("--checks");
  for (const char* idle : {"--set", "--as-written", "--device", "--remote", "--gpu-seconds", "--max-threads"})
    exec.remove_option(exec.get_option(idle));
  exec.footer(request.say("exec.footer"_id));
}

}  // namespace warploom::app
