#include "tests/support/support.h"

#include "app/files/scenario_file.h"

namespace warploom::test {

os::Path in_tests(const std::string& path) { return os::Path(WARPLOOM_TESTS) / path; }

std::vector<os::Path> cases_in(const std::string& folder) {
  std::vector<os::Path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(in_tests("reference") / folder / "cases"))
    paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

app::Runner& runner() {
  static app::Runner shared({app::installed_toolkit(), app::installed_compiler_options()});
  return shared;
}

app::Run run_file(const os::Path& path, const app::RunOptions& options, const std::string& model) {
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
    if (finding.severity == Severity::error)
      errors.push_back(fmt::format("{}:{}", name_of(finding.kind), finding.line));
  }
  return errors;
}

os::Process::Ending warploom(std::vector<std::string> arguments, std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), os::program_folder() / "warploom");
  return os::Process(arguments, {.environment = std::move(environment)}).wait();
}

}  // namespace warploom::test
