#include "app/terminal/options.h"

#include "app/scenario/view_kind.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr const char* kLimits = "Limits";
constexpr const char* kSubmission = "With a task: your own source, to be marked as you edit it";

void add_mebibytes(CLI::App& command, const char* name, uint64_t& bytes, const char* help) {
  command.add_option_function<uint64_t>(
             name, [&bytes](uint64_t value) { bytes = value << 20; }, help)
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->default_str(std::to_string(bytes >> 20))
      ->group(kLimits);
}

template <typename T>
void add_limit(CLI::App& command, const char* name, T& value, const char* help) {
  command.add_option(name, value, help)
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str()
      ->group(kLimits);
}

void set_parameters(const std::vector<std::string>& assignments, Settings& changes) {
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) refuse("--set {}: write NAME=VALUE", assignment);
    changes[std::string(trimmed(assignment.substr(0, equals)))] =
        parse_setting(assignment.substr(equals + 1), "--set " + assignment);
  }
}

}  // namespace

void add_gpu_options(CLI::App& command, Request& request) {
  command.add_option("--device", request.worker.device, "Which GPU to measure on")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""))
      ->group(kRealGpu);
  command.add_option("--remote", request.worker.remote, "Measure on this host, through your own ssh")
      ->type_name("HOST")
      ->group(kRealGpu);
}

void add_run_options(CLI::App& command, Request& request) {
  launch::Options& simulation = request.run.simulation;
  const auto choose = [&](const char* name, const std::vector<std::string>& words,
                          const std::function<void(size_t)>& take, const char* help) {
    const auto find = [=](const std::string& word) { take(std::ranges::find(words, word) - words.begin()); };
    command.add_option_function<std::string>(name, find, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case))
        ->type_name("");
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--set", [&](const auto& all) { set_parameters(all, request.run.changes); }, "Change a parameter")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--model", request.model, "The GPU to simulate: a name, or a profile's file")->type_name("NAME");
  choose(
      "--timing", {"off", "auto", "full"}, [&](size_t it) { simulation.timing = launch::Timing(it); },
      "auto, the default, times a sample of a large launch");
  choose(
      "--checks", {"off", "on"}, [&](size_t it) { simulation.checks = it == 1; },
      "Look for races and unwritten memory (default on)");
  command.add_flag("--cold", simulation.cold_caches, "Time with empty caches, not as after an upload");
  command.add_flag("--as-written", request.run.as_written, "Compile with -G, so that nothing is optimised away");
  command.add_option("--threads", simulation.host_threads, "Host threads to simulate on")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  add_gpu_options(command, request);
  add_limit(command, "--max-instructions", simulation.instruction_budget, "Warp instructions for one block");
  add_limit(command, "--max-threads", request.run.limits.threads, "Threads in a launch");
  add_mebibytes(command, "--max-memory", request.run.limits.buffer_bytes, "All buffers together");
  add_mebibytes(command, "--max-file,--max-trace", request.most_trace_bytes, "A data file, or a trace once unpacked");
  add_limit(command, "--compile-seconds", request.compiler.seconds, "Time for one compile");
  add_mebibytes(command, "--compile-memory", request.compiler.memory_bytes, "Memory for one compile");
  add_limit(command, "--gpu-seconds", request.worker.seconds, "Time for a kernel on a real GPU");
}

CLI::App& add_command(CLI::App& app, Request& request, const char* name, const char* help, const char* file,
                      Action action) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&request, name, action = std::move(action)] {
    request.command = name;
    request.action = action;
  });
  if (file != nullptr) command.add_option("FILE", request.file, file)->required()->type_name("");
  return command;
}

void add_measuring(CLI::App& command, Request& request) {
  command.add_flag("--gpu", request.measures, "Also measure on a real GPU")->group(kRealGpu);
  command.add_flag("--force", request.force, "Even if the simulator found that it hangs or goes out of bounds")
      ->group(kRealGpu);
  command
      .add_flag("--prepare", request.compiler.prepares,
                "Compile all that --gpu needs into a cache that another machine can use")
      ->group(kRealGpu);
}

void add_language(CLI::App& command, Request& request) {
  command.add_option("--lang", request.language, "English or Simplified Chinese; by default as the locale says")
      ->transform(CLI::IsMember({"en", "zh"}, CLI::ignore_case))
      ->type_name("");
}

void describe_window(CLI::App& app, Request& request) {
  app.add_option("FILE", request.file, std::string(kAnyFile) + " to open in the window")->type_name("");
  app.add_option("SUBMISSION", request.submission, kSubmission)->type_name("");
  add_language(app, request);
}

void describe_shot(CLI::App& app, Request& request) {
  CLI::App& shot = add_command(app, request, "shot", "Save what the window shows", kAnyFile, nullptr);
  shot.add_option("-o,--output", request.output, "The picture")->required()->type_name("OUT.png");
  shot.add_option("--view", request.view, view_names())->type_name("NAME");
  shot.add_option("--size", request.size)->type_name("WxH")->capture_default_str();
  shot.add_option("--theme", request.theme)->check(CLI::IsMember({"dark", "light"}))->type_name("");
  shot.add_option("--step", request.step, "Show this step of a lesson")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  shot.add_option("SUBMISSION", request.submission, kSubmission)->type_name("");
  shot.add_flag("--question", request.asks, "Show a step's question, and not its answer");
  shot.add_flag("--all-steps", request.all_steps, "Save every step, as 1.png and so on in the folder that -o names");
  shot.add_flag("--alone", request.alone, "Show only the view, with nothing round it");
  shot.add_flag("--present", request.presents, "As in Present mode");
  add_language(shot, request);
  add_run_options(shot, request);
}

}  // namespace warploom::app
