// warploom serve needs Linux, which is what keeps a stranger's source from the server's files.
#include "app/cli/commands.h"
#include "app/terminal/options.h"

namespace warploom::app {

void describe_serve(CLI::App& app, Request& request) {
  add_command(app, request, "serve", "serve.help"_id, {}, [](Request&) -> int {
    refuse("windows.serve_needs_linux"_id);
  }).allow_extras();
}

}  // namespace warploom::app
