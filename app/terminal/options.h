// Options that several commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "app/terminal/request.h"

namespace warploom::app {

// `file` describes its FILE argument, and is empty if it has none.
CLI::App& add_command(CLI::App& app, Request& request, const char* name, const Message& help, const Message& file,
                      Action action);

template <typename T>
CLI::Option* add_limit(CLI::App& command, const char* name, T& value, const std::string& help) {
  return command.add_option(name, value, help)
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
}

CLI::Option* add_mebibytes(CLI::App& command, const char* name, uint64_t& bytes, const std::string& help);
void add_settings(CLI::App& command, const char* name, Settings& changes, const std::string& help);
void add_run_options(CLI::App& command, Request& request);
void add_gpu_options(CLI::App& command, Request& request);
void add_measuring(CLI::App& command, Request& request);
// Every command has --lang. For one that draws or writes a page, the locale is the default.
void follow_the_locale(CLI::App& command, const Request& request);

// What `warploom` hands on to `warploom-window`. Both must understand it.
void describe_window(CLI::App& app, Request& request);
void describe_shot(CLI::App& app, Request& request);

}  // namespace warploom::app
