#include "app/cli/command_line.h"

#include <thread>

#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"

namespace warploom::app {
namespace {

void describe_commands(CLI::App& app, Request& request) {
  constexpr const char* kAnyFile = "A scenario (.toml), a source (.cu, .ptx) or a trace (.wlt)";
  app.set_version_flag("--version", "warploom " WARPLOOM_VERSION);
  app.add_option("FILE", request.file, std::string(kAnyFile) + " to open in the window")->type_name("");
  constexpr const char* kSubmission = "With a task: your own source, to be marked as you edit it";
  app.add_option("SUBMISSION", request.submission, kSubmission)->type_name("");
  add_language(app, request);
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 fine, 1 the kernel has an error, 2 bad input or usage, 3 --gpu could not be served.");

  CLI::App& run = add_command(app, request, "run", "Print a report, with no window", kAnyFile, run_command);
  run.add_flag("--json", request.json, "Print one JSON object instead");
  run.add_option("--save", request.save, "Save a trace that opens with no GPU and no compiler")->type_name("OUT.wlt");
  run.add_option("--perfetto", request.perfetto, "Save the timeline for Perfetto")->type_name("OUT.json");
  run.add_option("--csv", request.csv, "Save the figures of each line")->type_name("OUT.csv");
  run.add_flag("--tile-threads", request.looks_beneath, "Also show what the tile compiler chose, and run its threads");
  add_run_options(run, request);
  add_measuring(run, request);

  CLI::App& shot = add_command(app, request, "shot", "Save what the window shows", kAnyFile, nullptr);
  shot.add_option("-o,--output", request.output, "The picture")->required()->type_name("OUT.png");
  shot.add_option("--view", request.view,
                  "overview, mapping, chip, divergence, memory, timeline, occupancy, tile, values, hierarchy, output "
                  "or compare")
      ->type_name("NAME");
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

  CLI::App& sweep = add_command(app, request, "sweep", "Write every figure as CSV, for each value of a parameter",
                                "A scenario", sweep_command);
  sweep.add_option("PARAMETER", request.parameter)->required()->type_name("");
  sweep.add_option("VALUES", request.values, "By default its choices, or a spread over its range")
      ->delimiter(',')
      ->type_name("");
  sweep.add_option("-o,--output", request.output, "Instead of standard output")->type_name("OUT.csv");
  add_run_options(sweep, request);
  add_measuring(sweep, request);

  CLI::App& create =
      add_command(app, request, "new", "Write a first scenario for a kernel", "A .cu or .ptx file", new_command);
  create.add_option("--kernel", request.kernel, "By default the first")->type_name("NAME");
  create.add_option("-o,--output", request.output, "By default beside the source")->type_name("OUT.toml");

  describe_exec(app, request);
  describe_check(app, request);
  describe_teaching(app, request);

  CLI::App& calibrate =
      add_command(app, request, "calibrate", "Run micro-benchmarks on a real GPU, and write its profile", nullptr,
                  calibrate_command);
  calibrate.add_option("-o,--output", request.output, "The profile")->required()->type_name("OUT.toml");
  calibrate.add_option("--model", request.model, "The profile to start from; by default the nearest")
      ->type_name("NAME");
  calibrate.add_flag("--prepare", request.compiler.prepares, "Only compile what that needs")->group(kRealGpu);
  add_gpu_options(calibrate, request);

  add_gpu_options(add_command(app, request, "doctor",
                              "Say which compiler, driver, GPU and OpenGL there are, and how to get what is missing",
                              nullptr, doctor_command),
                  request);
}

}  // namespace

int with_request(int count, char** arguments, const Action& perform) {
  const auto complain = [](int status, std::string_view message) {
    print_error(message);
    return status;
  };
  try {
    CLI::App app("Warploom shows what a CUDA kernel does with its threads.", "warploom");
    Request request;
    request.run.simulation.host_threads = std::max(int(std::thread::hardware_concurrency()), 1);
    describe_commands(app, request);
    char** const dashes = std::find(arguments, arguments + count, std::string_view("--"));
    const bool runs_a_program = count > 1 && arguments[1] == std::string_view("exec");
    if (runs_a_program && dashes != arguments + count) {
      request.program_arguments.assign(dashes + 1, arguments + count);
      count = int(dashes - arguments);
    }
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
