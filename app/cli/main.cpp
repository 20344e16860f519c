// warploom: the commands that draw nothing run here, so they need no display and no OpenGL. The
// others go on to warploom-window.
#include "app/cli/commands.h"
#include "sim/os/process.h"

int main(int count, char** arguments) {
  using namespace warploom;
  using namespace warploom::app;
  return with_request(count, arguments, describe_commands, [&](Request& request) {
    if (request.action) return request.action(request);
    std::vector<std::string> command(arguments, arguments + count);
    command.front() = window_program();
    os::become(command);
  });
}
