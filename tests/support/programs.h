// Short ways to run a whole program.
#pragma once

#include "app/program/run_program.h"
#include "sim/core/text.h"
#include "tests/support/support.h"

namespace warploom::test {

inline std::string text_of(const os::Path& path) { return os::read_file(path, 1 << 20); }

// What follows "// Flags: " at the start of a line, for a key of "Flags".
inline std::string note_in(const std::string& source, const std::string& key) {
  const std::string start = "// " + key + ": ";
  for (const std::string_view line : split(source, '\n')) {
    if (line.starts_with(start)) return std::string(line.substr(start.size()));
  }
  return "";
}

inline app::ProgramTrace run_program(const os::Path& source, const runtime::Invocation& invocation = {},
                                     runtime::Options options = {}) {
  options.simulation.host_threads = 2;
  runtime::BuildRequest request{.sources = {source}};
  request.limits.seconds = 600;  // Thrust takes long on a busy machine
  const std::string flags = note_in(text_of(source), "Flags");
  for (const std::string_view flag : split(flags, ' ')) {
    if (!flag.empty()) request.flags.emplace_back(flag);
  }
  return app::run_program(request, options, app::load_profile("h100"), runner().compiler(), invocation);
}

}  // namespace warploom::test
