// The commands that need no window. Each returns an exit status.
#pragma once

#include "app/terminal/request.h"

namespace warploom::app {

int run_command(Request& request);
int sweep_command(Request& request);
int new_command(Request& request);
int calibrate_command(Request& request);
int doctor_command(Request& request);

// The program that the commands which draw are handed on to.
std::string window_program();

// Adds every command to the command line. The others describe those of their own files.
void describe_commands(CLI::App& app, Request& request);
void describe_compile(CLI::App& app, Request& request);
void describe_diff(CLI::App& app, Request& request);
void describe_exec(CLI::App& app, Request& request);
void describe_nvcc(CLI::App& app, Request& request);
void describe_inspect(CLI::App& app, Request& request);
void describe_check(CLI::App& app, Request& request);
void describe_serve(CLI::App& app, Request& request);
void describe_teaching(CLI::App& app, Request& request);

}  // namespace warploom::app
