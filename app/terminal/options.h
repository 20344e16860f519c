// Options that several commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "app/terminal/request.h"

namespace warploom::app {

inline constexpr const char* kRealGpu = "A real GPU";
inline constexpr const char* kAnyFile = "A scenario (.toml), a source (.cu, .ptx) or a trace (.wlt)";

// `file` describes its FILE argument, and is null if it has none.
CLI::App& add_command(CLI::App& app, Request& request, const char* name, const char* help, const char* file,
                      Action action);

void add_run_options(CLI::App& command, Request& request);
void add_gpu_options(CLI::App& command, Request& request);
void add_measuring(CLI::App& command, Request& request);
void add_language(CLI::App& command, Request& request);

// What `warploom` hands on to `warploom-window`. Both must understand it.
void describe_window(CLI::App& app, Request& request);
void describe_shot(CLI::App& app, Request& request);

}  // namespace warploom::app
