// Opens a scenario, or a bare source as one.
#pragma once

#include "app/scenario/scenario.h"

namespace warploom::app {

bool is_bare_source(const os::Path& path);

// From a .toml file, or from a bare .cu or .ptx. For that, `launch` is a scenario's text; with none, it is guessed.
// `edits` stand in for files on disk.
std::shared_ptr<const Scenario> load_scenario(const os::Path& path,
                                              const std::map<std::string, std::string>& edits = {},
                                              uint64_t most_file_bytes = uint64_t{1} << 30,
                                              const std::string& launch = "");

// The same scenario with some of its files changed.
std::shared_ptr<const Scenario> with_edits(const Scenario& scenario, const std::map<std::string, std::string>& edits);

}  // namespace warploom::app
