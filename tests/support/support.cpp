#include "tests/support/support.h"

namespace warploom::test {

host::Path in_tests(const std::string& path) { return host::Path(WARPLOOM_TESTS) / path; }

std::vector<host::Path> cases_in(const std::string& folder) {
  std::vector<host::Path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(in_tests("reference") / folder / "cases"))
    paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

app::Runner& runner() {
  static app::Runner shared;
  return shared;
}

app::Run run_file(const host::Path& path, const app::RunOptions& options, const std::string& model) {
  return runner().simulate(app::load_scenario(path), app::load_profile(model), options);
}

std::shared_ptr<const app::Scenario> scenario_of(const std::string& source, const std::string& launch) {
  return app::parse_scenario("test.toml", "source = 'k.cu'\n" + launch, [&](const std::string&) { return source; });
}

app::Run run_source(const std::string& source, const std::string& launch, const app::RunOptions& options) {
  return runner().simulate(scenario_of(source, launch), app::load_profile("h100"), options);
}

std::vector<std::string> errors_of(const app::Run& run) {
  std::vector<std::string> errors;
  for (const Finding& finding : run.findings()) {
    if (finding.severity == Severity::error) errors.push_back(fmt::format("{}:{}", finding.kind, finding.line));
  }
  return errors;
}

host::Process::Ending warploom(std::vector<std::string> arguments, std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), host::program_folder() / "warploom");
  return host::Process(arguments, {.environment = std::move(environment)}).wait();
}

}  // namespace warploom::test
