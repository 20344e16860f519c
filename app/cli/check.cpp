#include "app/cli/options.h"

namespace warploom::app {

void describe_check(CLI::App&, Request&) {}

}  // namespace warploom::app
