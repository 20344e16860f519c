// Kernels that wait, and Hopper's, against what an H100 did. tests/reference/README.md says how they were recorded.
#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/support.h"

namespace warploom::test {

TEST_CASE("Waits: kernels give the H100's outputs, in about its cycles") {
  const std::string set = GENERATE("waits", "hopper");
  const auto all = nlohmann::json::parse(os::read_file(in_tests("reference/" + set + "/h100.json"), 1 << 20));
  REQUIRE(cases_in(set).size() == all.size());
  double errors = 0;
  for (const os::Path& path : cases_in(set)) {
    CAPTURE(path);
    const nlohmann::json& wanted = all.at(path.stem().string());
    const app::Run run = run_file(path, {.simulation = {.checks = false}});
    for (const BufferSummary& buffer : trace_of(run).buffers) {
      // Attention's __expf is only near the H100's.
      if (path.stem() != "wgmma_attention") CHECK(buffer.crc32 == wanted["buffers"][buffer.name]["crc32"]);
    }
    const double error = std::abs(double(*trace_of(run).cycles) / wanted["cycles"].get<double>() - 1);
    CHECK(error <= 0.55);
    errors += error;
  }
  CHECK(errors / double(all.size()) <= 0.15);
}

}  // namespace warploom::test
