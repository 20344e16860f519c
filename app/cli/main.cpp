// warploom: the commands that draw nothing run here, so they need no display and no OpenGL. The
// others go on to warploom-window.
#include "app/cli/command_line.h"

int main(int count, char** arguments) {
  using namespace warploom;
  using namespace warploom::app;
  return with_request(count, arguments, [&](Request& request) {
    if (request.action) return request.action(request);
    std::vector<std::string> command(arguments, arguments + count);
    command.front() = host::program_folder() / "warploom-window";
    host::become(command);
  });
}
