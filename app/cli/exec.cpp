#include "app/cli/options.h"

namespace warploom::app {

void describe_exec(CLI::App&, Request&) {}

}  // namespace warploom::app
