// Options that several commands share, and the commands that describe their own.
#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/command_line.h"

namespace warploom::app {

inline constexpr const char* kRealGpu = "A real GPU";

// `file` describes its FILE argument, and is null if it has none.
CLI::App& add_command(CLI::App& app, Request& request, const char* name, const char* help, const char* file,
                      Action action);

void add_run_options(CLI::App& command, Request& request);
void add_gpu_options(CLI::App& command, Request& request);
void add_measuring(CLI::App& command, Request& request);
void add_language(CLI::App& command, Request& request);

void describe_exec(CLI::App& app, Request& request);
void describe_check(CLI::App& app, Request& request);
void describe_teaching(CLI::App& app, Request& request);

}  // namespace warploom::app
