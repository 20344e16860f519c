#include <thread>

#include "app/cli/commands.h"
#include "app/terminal/options.h"

namespace warploom::app {

void describe_commands(CLI::App& app, Request& request) {
  app.set_version_flag("--version", "warploom " WARPLOOM_VERSION);
  describe_window(app, request);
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

  describe_shot(app, request);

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

}  // namespace warploom::app
