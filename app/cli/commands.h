// The commands that need no window. Each returns an exit status.
#pragma once

#include "app/cli/command_line.h"

namespace warploom::app {

int run_command(Request& request);
int sweep_command(Request& request);
int new_command(Request& request);
int calibrate_command(Request& request);
int doctor_command(Request& request);

}  // namespace warploom::app
