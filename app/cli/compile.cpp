// warploom compile: what a kernel takes and what it became, as JSON, with no launch.
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cuda/arguments.h"
#include "app/files/opened.h"
#include "app/program/kept_scenario.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"

namespace warploom::app {
namespace {

using Facts = nlohmann::ordered_json;

// PTX has no pointers, so without a C++ type eight bytes may be one or not.
Facts describe_parameter(const std::string& name, const runtime::Parameter& parameter) {
  const bool is_typed = !parameter.type.empty();
  const std::optional<runtime::Numbers> numbers = runtime::numbers_in(
      is_typed ? parameter.type : fmt::format("{}{}", parameter.is_real ? 'f' : 'i', 8 * parameter.bytes));
  const bool is_known = is_typed || parameter.is_real || parameter.is_struct || parameter.bytes != sizeof(uint64_t);
  return {{"name", name},
          {"bytes", parameter.bytes},
          {"element", numbers && !parameter.is_struct ? Facts(name_of(numbers->element)) : Facts()},
          {"is_pointer",
           is_known ? Facts(!parameter.is_struct && parameter.type.find('*') != std::string::npos) : Facts()}};
}

int compile_command(Request& request) {
  const Opened opened(request.file, request.most_trace_bytes);
  const Scenario& scenario = *opened.scenario;
  const Job job = make_job(scenario, scenario.main.at(opened.settings), opened.settings, false, request.run.limits);
  const std::shared_ptr<const Code> code =
      compile(job, opened.profile(request.model).architecture, {installed_toolkit(), request.compiler}, nullptr);
  const std::vector<runtime::Parameter> parameters =
      code->threads ? runtime::parameters_of(*code->threads) : runtime::parameters_of(*code->tiles);
  const std::vector<std::string> names = parameter_names(job.request.files.front().text, code->name, parameters.size());
  Facts facts{{"format", 1},
              {"kernel", code->name},
              {"is_of_tiles", !code->threads},
              {"parameters", Facts::array()},
              {"registers_per_thread", code->threads ? Facts(code->machine.registers) : Facts()},
              {"log", code->log},
              {"ptx", code->threads ? Facts(code->ptx) : Facts()}};
  for (size_t i = 0; i < parameters.size(); ++i)
    facts["parameters"].push_back(describe_parameter(names[i], parameters[i]));
  print_exactly(facts.dump(1, ' ', false, Facts::error_handler_t::replace) + "\n");
  return kFine;
}

}  // namespace

void describe_compile(CLI::App& app, Request& request) {
  add_command(app, request, "compile", "script.compile_help"_id, "help.any_file"_id, compile_command)
      .add_option("--model", request.model, request.say("script.model_help"_id))
      ->type_name("NAME");
}

}  // namespace warploom::app
