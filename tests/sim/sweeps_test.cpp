// The programs in tests/reference/sweeps, against what they printed on an H100.
#include "app/program/run_program.h"
#include "sim/core/text.h"
#include "tests/support/support.h"

#include <set>

namespace warploom::test {
namespace {

using Lines = std::vector<std::string>;

app::ProgramTrace run_sweep(const std::string& name) {
  runtime::BuildRequest request{.sources = {in_tests("reference/sweeps/" + name + ".cu")}, .flags = {"-w"}};
  if (name == "warpgroups") request.flags.emplace_back("-arch=sm_90a");
  return app::run_program(request, {.keeps_launches = false}, app::load_profile("h100"), runner().compiler());
}

std::string recording_of(const std::string& name) {
  return os::read_file(in_tests("reference/sweeps/" + name + ".txt"), 1 << 20);
}

// A line is a number, a hash of the raw bits, a hash with all NaNs alike, and a name. Approximate ones start with ~.
Lines variants_that_differ(const std::string& name) {
  const std::string recording = recording_of(name);
  const std::string output = run_sweep(name).record.output;
  const std::vector<std::string_view> wanted = split(trimmed(recording), '\n');
  const std::vector<std::string_view> got = split(trimmed(output), '\n');
  REQUIRE(got.size() == wanted.size());
  Lines differing;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const size_t hash = wanted[i].find(' ') + 10;
    const std::string_view variant = wanted[i].substr(hash + 9);
    if (!variant.starts_with('~') && got[i].substr(hash) != wanted[i].substr(hash)) differing.emplace_back(variant);
  }
  return differing;
}

// Each line of output starts with the number of the line that printed it.
void check_printing(const std::string& name, const std::set<int>& flawed, const std::set<int>& unrepeatable) {
  const app::ProgramTrace trace = run_sweep(name);
  const auto repeatable_lines = [&](const std::string& text) {
    Lines lines;
    for (const std::string_view line : split(trimmed(text), '\n')) {
      if (!unrepeatable.contains(std::stoi(std::string(line)))) lines.emplace_back(line);
    }
    return lines;
  };
  CHECK(repeatable_lines(trace.record.output) == repeatable_lines(recording_of(name)));
  std::set<int> reported;
  for (const Finding& it : trace.findings()) {
    if (it.kind == FindingKind::printf_format) reported.insert(it.line);
  }
  CHECK(reported == flawed);
}

}  // namespace

TEST_CASE("Sweeps: every variant has the H100's bits") {
  const std::string name = GENERATE("floats", "fusion", "conversions", "video", "matrices", "warpgroups", "features",
                                    "textures", "sampling");
  CAPTURE(name);
  CHECK_THAT(variants_that_differ(name), IsEmpty());
}

// docs/limits.md gives the reasons.
TEST_CASE("Sweeps: only the variants that are known to differ do") {
  CHECK(variants_that_differ("integers") == Lines{"bfe.s32 %0,%1,40,40;"});
  CHECK(variants_that_differ("warps") == Lines{"shared address below 256 KiB", "shared address in 16 bits"});
}

TEST_CASE("Sweeps: printf prints what an H100 does, and a format that it lacks is a finding") {
  check_printing("printf", {11, 12, 13, 18, 26, 27}, {12, 13, 18});
  check_printing("formats", {17, 25, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43}, {17, 38, 39, 40, 41, 42});
}

}  // namespace warploom::test
