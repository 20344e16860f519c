// Short ways to run a scenario or a few lines of CUDA.
#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_container_properties.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "app/installed/installed.h"
#include "app/run/runner.h"
#include "sim/os/process.h"
#include "sim/os/surroundings.h"

namespace warploom::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::IsEmpty;

os::Path in_tests(const std::string& path);
std::vector<os::Path> cases_in(const std::string& folder);  // of tests/reference

app::Runner& runner();
app::Run run_file(const os::Path& path, const app::RunOptions& options = {}, const std::string& model = "h100");

// `launch` is the scenario's text, all but its `source`.
std::shared_ptr<const app::Scenario> scenario_of(const std::string& source, const std::string& launch);
app::Run run_source(const std::string& source, const std::string& launch, const app::RunOptions& options = {});

inline const Trace& trace_of(const app::Run& run) { return run.main.simulated->trace; }
// "race:3" for each error.
std::vector<std::string> errors_of(const app::Run& run);

// Runs the real `warploom`.
os::Process::Ending warploom(std::vector<std::string> arguments, std::vector<std::string> environment = {});

}  // namespace warploom::test
