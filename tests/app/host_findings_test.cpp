// Faulty programs get a finding with the right line and cause, and correct ones get none.
#include <regex>

#include "app/program/program_report.h"
#include "app/text/language.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

std::vector<os::Path> programs_in(const std::string& folder) {
  std::vector<os::Path> sources;
  for (const auto& entry : std::filesystem::directory_iterator(in_tests("programs/" + folder))) {
    if (entry.path().extension() == ".cu") sources.push_back(entry.path());
  }
  std::ranges::sort(sources);
  REQUIRE(!sources.empty());
  return sources;
}

std::string told(const Finding& it) {
  return fmt::format("{} {} at line {}", name_of(it.severity), name_of(it.kind), it.line);
}

std::string told_in_full(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& it : findings) text += told(it) + ": " + it.message.english() + "\n";
  return text;
}

// Without notes, and without advice, which a correct program may get too.
std::vector<Finding> mistakes_in(const app::ProgramTrace& trace) {
  std::vector<Finding> findings = trace.findings();
  std::erase_if(findings, [](const Finding& it) {
    return it.severity == Severity::note || it.kind == FindingKind::leak ||
           (it.kind >= FindingKind::wasted_sectors && it.kind <= FindingKind::no_branch);
  });
  return findings;
}

// For each case of a program in programs/cases, some words of each finding that it should get.
// A comment outside a case, as in a kernel, says which it is for.
std::map<std::string, std::map<std::string, std::string>> expected_of_cases(const std::string& source) {
  const std::regex mark("; +// (error|warning) (\\w+)(?: in (\\w+))?: (.*)");
  std::map<std::string, std::map<std::string, std::string>> cases;
  std::string name;
  int number = 0;
  for (const std::string_view line : split(source, '\n')) {
    ++number;
    if (line.starts_with("CASE(")) cases.try_emplace(name = line.substr(5, line.find(')') - 5));
    if (std::cmatch it; std::regex_search(line.begin(), line.end(), it, mark))
      cases[it[3].matched ? it.str(3) : name][fmt::format("{} {} at line {}", it.str(1), it.str(2), number)] =
          it.str(4);
  }
  return cases;
}

void check_case(const app::ProgramTrace& trace, std::map<std::string, std::string> expected) {
  INFO(told_in_full(trace.findings()));
  CHECK(trace.record.stopped.english().empty());
  if (expected.empty()) CHECK((trace.record.exit_status == 0 && mistakes_in(trace).empty()));
  for (const Finding& it : trace.record.findings) {
    CAPTURE(told(it));
    CHECK(expected.contains(told(it)));
    CHECK_THAT(it.message.english(), ContainsSubstring(expected[told(it)]));
    for (const Catalogue* catalogue : {&english_catalogue(), &app::catalogue_of(app::Language::chinese)})
      CHECK_THAT(it.message.in(*catalogue), !ContainsSubstring("{"));
    expected.erase(told(it));
  }
  CHECK_THAT(expected, IsEmpty());
}

}  // namespace

TEST_CASE("Host findings: each case gets those that it marks, and no others") {
  for (const os::Path& source : programs_in("cases")) {
    DYNAMIC_SECTION(source.stem().string()) {
      const auto cases = expected_of_cases(text_of(source));
      REQUIRE(!cases.empty());
      for (const auto& [name, expected] : cases) {
        CAPTURE(name);
        check_case(run_program(source, {.arguments = {name}}), expected);
      }
    }
  }
}

TEST_CASE("Host findings: a library's kernel has a short name for people, and its whole one for scripts") {
  const app::ProgramTrace trace =
      run_program(in_tests("programs/cases/library.cu"), {.arguments = {"a_sum_past_the_end"}});
  const runtime::KernelRecord& kernel = trace.record.kernels.back();
  CHECK(kernel.name.size() > 200);
  CHECK_THAT(app::to_json(trace),
             ContainsSubstring("\"name\": \"" + kernel.name) && ContainsSubstring("\"label\": \"" + kernel.name));
  CHECK_THAT(app::summary_of(trace).english(), ContainsSubstring("\ncub::DeviceReduceSingleTileKernel<...>: 1 launch"));
  CHECK(kernel.findings.at(0).file.starts_with("<cuda>/"));
  CHECK_THAT(kernel.findings[0].message.english(), ContainsSubstring("which the program calls at library.cu:16"));
  CHECK(runtime::short_name("physics::step<float, 3>") == "physics::step<float, 3>");
}

TEST_CASE("Correct programs print what the H100 printed, and get no false alarm") {
  for (os::Path source : programs_in("correct")) {
    DYNAMIC_SECTION(source.stem().string()) {
      const app::ProgramTrace trace = run_program(source);
      const std::vector<Finding> findings = mistakes_in(trace);
      INFO(told_in_full(findings) << trace.record.stopped.english());
      CHECK(!has_error(findings));
      CHECK(std::ranges::count(findings, FindingKind::unwritten_input, &Finding::kind) == 0);
      CHECK(trace.record.output == text_of(source.replace_extension(".txt")));
    }
  }
}

TEST_CASE("Faulty programs get a finding at a marked line, with the right cause") {
  for (const os::Path& source : programs_in("faulty")) {
    DYNAMIC_SECTION(source.stem().string()) {
      const std::string text = text_of(source);
      const std::vector<std::string_view> lines = split(text, '\n');
      const std::regex cause(note_in(text, "Says"));
      const std::vector<Finding> findings = mistakes_in(run_program(source));
      INFO(told_in_full(findings));
      CHECK(std::ranges::any_of(findings, [&](const Finding& it) {
        return it.file == source.filename() && lines.at(it.line - 1).find("// FAULT") != std::string_view::npos &&
               std::regex_search(it.message.english(), cause);
      }));
    }
  }
}

TEST_CASE("The runtime answers odd calls as the H100 did") {
  // What the simulator lacks it reports as absent: memory that is mapped by hand or shared with
  // graphics, other devices or other processes. The last call failed only on that machine.
  const std::regex unlike(
      "attribute (44|96|102|103|107|110|112|114|11[6-9]|12[1-689]|14[1245]): .*|cudaMalloc\\(&device, 4\\).*");
  const std::string ours = run_program(in_tests("programs/sweep/runtime.cu")).record.output;
  const std::string recorded = text_of(in_tests("programs/sweep/runtime.txt"));
  const std::vector<std::string_view> lines = split(ours, '\n');
  const std::vector<std::string_view> wanted = split(recorded, '\n');
  REQUIRE(lines.size() == wanted.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!std::regex_match(wanted[i].begin(), wanted[i].end(), unlike)) CHECK(lines[i] == wanted[i]);
  }
}

}  // namespace warploom::test
