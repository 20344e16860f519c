// The real program, and the files that it writes.
#include <nlohmann/json.hpp>

#include "app/files/exports.h"
#include "app/files/trace_file.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Json = nlohmann::json;

std::string strided_read() { return in_tests("scenarios/strided_read/strided_read.toml"); }

}  // namespace

TEST_CASE("Exit statuses tell a fine run from a bug, bad input and a missing GPU") {
  CHECK(warploom({"run", strided_read()}).status == 0);
  CHECK(warploom({"run", in_tests("reference/hazards/cases/no_guard.toml")}).status == 1);
  CHECK(warploom({"run", "missing.toml"}).status == 2);
  CHECK(warploom({"run", strided_read(), "--set", "m=1"}).status == 2);
  CHECK(warploom({"run", strided_read(), "--timing", "sometimes"}).status == 2);
  CHECK(warploom({"run", strided_read(), "--gpu", "--device", "999"}).status == 3);
  CHECK_THAT(warploom({strided_read()}, {"DISPLAY", "WAYLAND_DISPLAY"}).errors, ContainsSubstring("warploom run"));
  CHECK_THAT(warploom({"doctor"}).output, ContainsSubstring("NVRTC"));
}

TEST_CASE("A saved trace reports the same figures with no compiler, and a damaged one is refused") {
  const os::ScratchFolder folder;
  const std::string saved = folder.path() / "run.wlt";
  const std::string csv = folder.path() / "lines.csv";
  const std::string timeline = folder.path() / "timeline.json";
  const std::vector<std::string> bare{"WARPLOOM_CUDA=/nowhere", "WARPLOOM_CACHE=" + (folder.path() / "empty").string()};
  const auto first = warploom(
      {"run", strided_read(), "--json", "--set", "stride=8", "--save", saved, "--csv", csv, "--perfetto", timeline});
  CHECK(Json::parse(first.output)["simulated"]["counters"]["global_load_sectors"] == 256);
  CHECK(Json::parse(first.output)["tile"]["agrees"] == true);
  CHECK(warploom({"run", saved, "--json"}, bare).output == first.output);
  CHECK_THAT(os::read_file(csv, 1 << 20), ContainsSubstring("simulated,\"pick.cu\",7,\"float x = in[i * stride];\""));
  CHECK(Json::parse(os::read_file(timeline, 1 << 20))["traceEvents"].size() > 8);

  std::string bytes = os::read_file(saved, 1 << 20);
  os::write_file(saved, GENERATE(true, false) ? bytes.substr(0, bytes.size() / 2) : (bytes[100] ^= 1, bytes));
  CHECK(warploom({"run", saved}).status == 2);
}

TEST_CASE("A prepared cache serves where there is no compiler, and a compile has a time limit") {
  const os::ScratchFolder folder;
  const std::string cache = "WARPLOOM_CACHE=" + folder.path().string();
  CHECK_THAT(warploom({"run", strided_read(), "--compile-seconds", "0.001"}, {cache}).errors,
             ContainsSubstring("--compile-seconds"));
  // Its recording holds the code, but not the probed code.
  CHECK(warploom({"run", strided_read()}, {cache, "WARPLOOM_CUDA=/nowhere"}).status == 0);
  CHECK(warploom({"run", strided_read(), "--prepare"}, {cache, "WARPLOOM_CUDA=/nowhere"}).status == 2);
  CHECK(warploom({"run", strided_read(), "--prepare"}, {cache}).status == 0);
  CHECK(warploom({"run", strided_read(), "--prepare"}, {cache, "WARPLOOM_CUDA=/nowhere"}).status == 0);
}

TEST_CASE("A sweep gives a row for each value") {
  const std::string csv = warploom({"sweep", strided_read(), "stride", "1,2,4"}).output;
  CHECK(std::ranges::count(csv, '\n') == 4);
  CHECK(app::csv_text("=1+1") == "\"'=1+1\"");
}

TEST_CASE("The threads beneath a tile give the tile's results") {
  app::Run run = run_file(in_tests(GENERATE("reference/tile/cases/vec_add.toml", "reference/tile/cases/transpose.toml",
                                            "reference/tile_operations/cases/row_norm.toml")));
  runner().look_beneath(run, {});
  REQUIRE(run.beneath);
  CHECK(run.choices.size() == 3);
  CHECK(analysis::compare(nullptr, trace_of(run), run.beneath->simulated->trace).difference < 1e-6);
}

}  // namespace warploom::test
