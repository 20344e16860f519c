// warploom: the commands that draw nothing run here, so they need no display and no OpenGL. The
// others go on to warploom-window.
#include <map>

#include "app/cli/commands.h"

int main(int count, char** arguments) {
  using namespace warploom;
  using namespace warploom::app;
  return with_request(count, arguments, [&](Request& request) {
    const std::map<std::string, int (*)(Request&)> commands{
        {"run", run_command}, {"sweep", sweep_command},         {"record", record_command},
        {"new", new_command}, {"calibrate", calibrate_command}, {"doctor", doctor_command}};
    if (commands.contains(request.command)) return commands.at(request.command)(request);
    std::vector<std::string> command(arguments, arguments + count);
    command.front() = host::program_folder() / "warploom-window";
    host::become(command);
  });
}
