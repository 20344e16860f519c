#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <thread>

#include "app/cli/terminal.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr const char* kLimits = "Limits";
constexpr const char* kRealGpu = "A real GPU";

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
        Expression(assignment.substr(equals + 1), "--set " + assignment).evaluate({});
  }
}

void add_gpu_options(CLI::App& command, Request& request) {
  command.add_option("--device", request.worker.device, "Which GPU to measure on")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""))
      ->group(kRealGpu);
  command.add_option("--remote", request.worker.remote, "Measure on this host, through your own ssh")
      ->type_name("HOST")
      ->group(kRealGpu);
}

// The options of every command that simulates.
void add_run_options(CLI::App& command, Request& request) {
  exec::Options& simulation = request.run.simulation;
  const auto choose = [&](const char* name, std::vector<std::string> words, std::function<void(size_t)> take,
                          const char* help) {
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
      "--timing", {"off", "auto", "full"}, [&](size_t it) { simulation.timing = exec::Timing(it); },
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
  add_mebibytes(command, "--max-trace", request.most_trace_bytes, "A trace file, unpacked");
  add_limit(command, "--compile-seconds", request.compiler.seconds, "Time for one compile");
  add_mebibytes(command, "--compile-memory", request.compiler.memory_bytes, "Memory for one compile");
  add_limit(command, "--gpu-seconds", request.worker.seconds, "Time for a kernel on a real GPU");
}

CLI::App& add_command(CLI::App& app, Request& request, const char* name, const char* help, const char* file) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&request, name] { request.command = name; });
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

void describe_commands(CLI::App& app, Request& request) {
  constexpr const char* kAnyFile = "A scenario (.toml), a source (.cu, .ptx) or a trace (.wlt)";
  app.set_version_flag("--version", "warploom " WARPLOOM_VERSION);
  app.add_option("FILE", request.file, std::string(kAnyFile) + " to open in the window")->type_name("");
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 fine, 1 the kernel has an error, 2 bad input or usage, 3 --gpu could not be served.");

  CLI::App& run = add_command(app, request, "run", "Print a report, with no window", kAnyFile);
  run.add_flag("--json", request.json, "Print one JSON object instead");
  run.add_option("--save", request.save, "Save a trace that opens with no GPU and no compiler")->type_name("OUT.wlt");
  run.add_option("--perfetto", request.perfetto, "Save the timeline for Perfetto")->type_name("OUT.json");
  run.add_option("--csv", request.csv, "Save the figures of each line")->type_name("OUT.csv");
  run.add_flag("--tile-threads", request.looks_beneath, "Also show what the tile compiler chose, and run its threads");
  add_run_options(run, request);
  add_measuring(run, request);

  CLI::App& shot = add_command(app, request, "shot", "Save what the window shows", kAnyFile);
  shot.add_option("-o,--output", request.output, "The picture")->required()->type_name("OUT.png");
  shot.add_option("--view", request.view, "overview, mapping, chip, divergence, memory, timeline, occupancy or tile")
      ->type_name("NAME");
  shot.add_option("--size", request.size)->type_name("WxH")->capture_default_str();
  shot.add_option("--theme", request.theme)->check(CLI::IsMember({"dark", "light"}))->type_name("");
  shot.add_option("--step", request.step, "Show this step of the scenario's tour")->type_name("N");
  add_run_options(shot, request);

  CLI::App& sweep =
      add_command(app, request, "sweep", "Write every figure as CSV, for each value of a parameter", "A scenario");
  sweep.add_option("PARAMETER", request.parameter)->required()->type_name("");
  sweep.add_option("VALUES", request.values, "By default its choices, or a spread over its range")
      ->delimiter(',')
      ->type_name("");
  sweep.add_option("-o,--output", request.output, "Instead of standard output")->type_name("OUT.csv");
  add_run_options(sweep, request);
  add_measuring(sweep, request);

  CLI::App& create = add_command(app, request, "new", "Write a first scenario for a kernel", "A .cu or .ptx file");
  create.add_option("--kernel", request.kernel, "By default the first")->type_name("NAME");
  create.add_option("-o,--output", request.output, "By default beside the source")->type_name("OUT.toml");

  CLI::App& record =
      add_command(app, request, "record", "Measure the settings that a scenario lists, and keep them beside it",
                  "A scenario, or a folder of them");
  record.add_flag("--prepare", request.compiler.prepares, "Only compile what that needs")->group(kRealGpu);
  add_run_options(record, request);

  CLI::App& calibrate =
      add_command(app, request, "calibrate", "Run micro-benchmarks on a real GPU, and write its profile", nullptr);
  calibrate.add_option("-o,--output", request.output, "The profile")->required()->type_name("OUT.toml");
  calibrate.add_option("--model", request.model, "The profile to start from; by default the nearest")
      ->type_name("NAME");
  calibrate.add_flag("--prepare", request.compiler.prepares, "Only compile what that needs")->group(kRealGpu);
  add_gpu_options(calibrate, request);

  add_gpu_options(
      add_command(app, request, "doctor",
                  "Say which compiler, driver, GPU and OpenGL there are, and how to get what is missing", nullptr),
      request);
}

}  // namespace

int with_request(int count, char** arguments, const std::function<int(Request&)>& perform) {
  const auto complain = [](int status, std::string_view message) {
    print_error(message);
    return status;
  };
  try {
    CLI::App app("Warploom shows what a CUDA kernel does with its threads.", "warploom");
    Request request;
    request.run.simulation.host_threads = std::max(int(std::thread::hardware_concurrency()), 1);
    describe_commands(app, request);
    try {
      app.parse(count, arguments);
    } catch (const CLI::Success& done) {
      return app.exit(done);
    }
    return perform(request);
  } catch (const CLI::Error& error) {
    return complain(kBadInput, fmt::format("{}. See --help", error.what()));
  } catch (const InputError& error) {
    return complain(kBadInput, error.what());
  } catch (const gpu::GpuError& error) {
    return complain(kNoGpu, error.what());
  } catch (const Cancelled&) {
    return complain(kInterrupted, "stopped");
  } catch (const std::bad_alloc&) {
    return complain(kBadInput,
                    "this machine has too little memory for that. Try smaller buffers, --checks off or --timing off");
  } catch (const std::exception& error) {
    return complain(kOurBug, fmt::format("this is a bug in Warploom: {}", error.what()));
  }
}

}  // namespace warploom::app
