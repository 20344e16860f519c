#include "app/cli/commands.h"
#include "app/terminal/options.h"

namespace warploom::app {

void describe_commands(CLI::App& app, Request& request) {
  app.set_version_flag("--version", "warploom " WARPLOOM_VERSION, request.say("help.version"_id));
  describe_window(app, request);
  app.require_subcommand(0, 1);
  app.footer(request.say("help.statuses"_id));

  CLI::App& run = add_command(app, request, "run", "help.run"_id, "help.any_file"_id, run_command);
  run.add_flag("--json", request.json, request.say("help.json"_id));
  run.add_option("--save", request.save, request.say("help.save"_id))->type_name("OUT.wlt");
  run.add_option("--perfetto", request.perfetto, request.say("help.perfetto"_id))->type_name("OUT.json");
  run.add_option("--csv", request.csv, request.say("help.csv"_id))->type_name("OUT.csv");
  run.add_option("--outputs", request.output, request.say("script.outputs_help"_id))->type_name("DIR");
  run.add_flag("--tile-threads", request.looks_beneath, request.say("help.tile_threads"_id));
  add_run_options(run, request);
  add_measuring(run, request);
  if (request.command == "run") return;  // describing the rest would be a sixth of a short run

  describe_shot(app, request);
  describe_inspect(app, request);

  CLI::App& sweep = add_command(app, request, "sweep", "help.sweep"_id, "help.scenario"_id, sweep_command);
  sweep.add_option("PARAMETER", request.parameter)->required()->type_name("");
  sweep.add_option("VALUES", request.values, request.say("help.values"_id))->delimiter(',')->type_name("");
  sweep.add_option("-o,--output", request.output, request.say("help.sweep_output"_id))->type_name("OUT.csv");
  add_run_options(sweep, request);
  add_measuring(sweep, request);

  describe_diff(app, request);

  CLI::App& create = add_command(app, request, "new", "help.new"_id, "help.source"_id, new_command);
  create.add_option("--kernel", request.kernel, request.say("help.kernel"_id))->type_name("NAME");
  create.add_option("-o,--output", request.output, request.say("help.new_output"_id))->type_name("OUT.toml");

  describe_compile(app, request);
  describe_exec(app, request);
  describe_nvcc(app, request);
  describe_check(app, request);
  describe_teaching(app, request);
  describe_serve(app, request);

  CLI::App& calibrate = add_command(app, request, "calibrate", "help.calibrate"_id, {}, calibrate_command);
  calibrate.add_option("-o,--output", request.output, request.say("help.profile"_id))
      ->required()
      ->type_name("OUT.toml");
  calibrate.add_option("--model", request.model, request.say("help.base_profile"_id))->type_name("NAME");
  calibrate.add_flag("--prepare", request.compiler.prepares, request.say("help.only_compile"_id))
      ->group(request.say("help.real_gpu"_id));
  add_gpu_options(calibrate, request);

  add_gpu_options(add_command(app, request, "doctor", "help.doctor"_id, {}, doctor_command), request);
}

}  // namespace warploom::app
