#include "app/terminal/options.h"

#include "app/scenario/view_kind.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

void add_limits(CLI::App& command, Request& request) {
  const std::string group = request.say("help.limits"_id);
  request.run.limits.machine_bytes = os::memory_size();
  add_limit(command, "--max-instructions", request.run.simulation.instruction_budget,
            request.say("help.max_instructions"_id))
      ->group(group);
  add_limit(command, "--max-threads", request.run.limits.threads, request.say("help.max_threads"_id))->group(group);
  add_mebibytes(command, "--max-memory", request.run.limits.buffer_bytes, request.say("help.max_memory"_id))
      ->group(group);
  add_mebibytes(command, "--max-file,--max-trace", request.most_trace_bytes, request.say("help.max_file"_id))
      ->group(group);
  add_limit(command, "--compile-seconds", request.compiler.seconds, request.say("help.compile_seconds"_id))
      ->group(group);
  add_mebibytes(command, "--compile-memory", request.compiler.memory_bytes, request.say("help.compile_memory"_id))
      ->group(group);
  add_limit(command, "--gpu-seconds", request.worker.seconds, request.say("help.gpu_seconds"_id))->group(group);
}

void add_language(CLI::App& command, Request& request) {
  std::vector<std::string> codes;
  for (const LanguageTraits& it : languages()) codes.emplace_back(it.code);
  command.add_option("--lang", request.language, request.say("help.terminal_language"_id))
      ->transform(CLI::IsMember(codes, CLI::ignore_case))
      ->type_name("");
}

void set_parameters(const std::vector<std::string>& assignments, Settings& changes) {
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) refuse("command.bad_setting"_id, {{"text", assignment}});
    changes[std::string(trimmed(assignment.substr(0, equals)))] =
        parse_setting(assignment.substr(equals + 1), Where(Message::as_is("--set " + assignment)));
  }
}

}  // namespace

void add_settings(CLI::App& command, const char* name, Settings& changes, const std::string& help) {
  command
      .add_option_function<std::vector<std::string>>(
          name, [&changes](const auto& all) { set_parameters(all, changes); }, help)
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void add_gpu_options(CLI::App& command, Request& request) {
  command.add_option("--device", request.worker.device, request.say("help.device"_id))
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""))
      ->group(request.say("help.real_gpu"_id));
  command.add_option("--remote", request.worker.remote, request.say("help.remote"_id))
      ->type_name("HOST")
      ->group(request.say("help.real_gpu"_id));
}

void add_run_options(CLI::App& command, Request& request) {
  launch::Options& simulation = request.run.simulation;
  const auto choose = [&](const char* name, const std::vector<std::string>& words,
                          const std::function<void(size_t)>& take, const std::string& help) {
    const auto find = [=](const std::string& word) { take(std::ranges::find(words, word) - words.begin()); };
    command.add_option_function<std::string>(name, find, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case))
        ->type_name("");
  };
  add_settings(command, "--set", request.run.changes, request.say("help.set"_id));
  command.add_option("--model", request.model, request.say("help.model"_id))->type_name("NAME");
  choose(
      "--timing", {"off", "auto", "full"}, [&](size_t it) { simulation.timing = launch::Timing(it); },
      request.say("help.timing"_id));
  const auto take_checks = [&](size_t it) {
    simulation.checks = it > 0;
    simulation.checked_instructions = it == 2 ? std::optional(launch::kUsualCheckedInstructions) : std::nullopt;
  };
  choose("--checks", {"off", "on", "auto"}, take_checks, request.say("help.checks"_id));
  command.add_flag("--cold", simulation.cold_caches, request.say("help.cold"_id));
  command.add_flag("--as-written", request.run.as_written, request.say("help.as_written"_id));
  command.add_option("--threads", simulation.host_threads, request.say("help.threads"_id))
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  add_gpu_options(command, request);
  add_limits(command, request);
}

CLI::Option* add_mebibytes(CLI::App& command, const char* name, uint64_t& bytes, const std::string& help) {
  return command.add_option_function<uint64_t>(
                    name, [&bytes](uint64_t value) { bytes = value << 20; }, help)
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->default_str(std::to_string(bytes >> 20));
}

CLI::App& add_command(CLI::App& app, Request& request, const char* name, const Message& help, const Message& file,
                      Action action) {
  CLI::App& command = *app.add_subcommand(name, request.say(help));
  command.get_help_ptr()->group(request.say("help.options"_id));
  command.callback([&request, name, action = std::move(action)] {
    request.command = name;
    request.action = action;
  });
  if (!file.empty()) command.add_option("FILE", request.file, request.say(file))->required()->type_name("");
  add_language(command, request);
  return command;
}

void add_measuring(CLI::App& command, Request& request) {
  command.add_flag("--gpu", request.measures, request.say("help.gpu"_id))->group(request.say("help.real_gpu"_id));
  command.add_flag("--force", request.force, request.say("help.force"_id))->group(request.say("help.real_gpu"_id));
  command.add_flag("--prepare", request.compiler.prepares, request.say("help.prepare"_id))
      ->group(request.say("help.real_gpu"_id));
}

void follow_the_locale(CLI::App& command, const Request& request) {
  command.get_option("--lang")->description(request.say("help.language"_id));
}

void describe_window(CLI::App& app, Request& request) {
  app.add_option("FILE", request.file, request.say("help.window_file"_id))->type_name("");
  app.add_option("SUBMISSION", request.submission, request.say("help.submission"_id))->type_name("");
  add_language(app, request);
  follow_the_locale(app, request);
}

void describe_shot(CLI::App& app, Request& request) {
  CLI::App& shot = add_command(app, request, "shot", "help.shot"_id, "help.any_file"_id, nullptr);
  shot.add_option("-o,--output", request.output, request.say("help.picture"_id))->required()->type_name("OUT.png");
  shot.add_option("--view", request.view, view_names())->type_name("NAME");
  shot.add_option("--size", request.size)->type_name("WxH")->capture_default_str();
  shot.add_option("--theme", request.theme)->check(CLI::IsMember({"dark", "light"}))->type_name("");
  shot.add_option("--step", request.step, request.say("help.step"_id))
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  shot.add_option("SUBMISSION", request.submission, request.say("help.submission"_id))->type_name("");
  shot.add_flag("--question", request.asks, request.say("help.question"_id));
  shot.add_flag("--all-steps", request.all_steps, request.say("help.all_steps"_id));
  shot.add_flag("--alone", request.alone, request.say("help.alone"_id));
  shot.add_flag("--present", request.presents, request.say("help.present"_id));
  follow_the_locale(shot, request);
  add_run_options(shot, request);
}

}  // namespace warploom::app
