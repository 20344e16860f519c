// warploom nvcc: stands in for nvcc in a build. All of its words are nvcc's, so none goes through our own parser.
#include "app/cli/commands.h"
#include "app/native/stand_in.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"

namespace warploom::app {
namespace {

int nvcc_command(const Request& request) {
  const std::vector<std::string>& words = request.program_arguments;
  if (words.empty()) refuse("nvcc.usage"_id);
  if (words == std::vector<std::string>{"--toolkit"})
    return print_exactly(runtime::stand_in_toolkit(installed_toolkit(), request.compiler.cache).string() + "\n"), kFine;
  Progress progress;
  const Interruptible interruptible(progress);
  const runtime::StoodIn result = runtime::stand_in_for_nvcc(words, load_profile(kDefaultModel).architecture,
                                                             installed_toolkit(), request.compiler.cache, &progress);
  print_exactly(result.ending.output);
  if (words.front() == "--help") print(request.say("nvcc.usage"_id) + "\n");
  std::fputs(result.ending.errors.c_str(), stderr);
  for (const Finding& it : result.notes)
    print_error(request.say({"text.at_line"_id, {{"file", it.file}, {"line", it.line}, {"problem", it.message}}}));
  if (!result.advice.empty()) print_error(request.say(result.advice));
  return result.ending.status;
}

}  // namespace

void describe_nvcc(CLI::App& app, Request& request) {
  add_command(app, request, "nvcc", "nvcc.help"_id, {}, nvcc_command);
}

}  // namespace warploom::app
