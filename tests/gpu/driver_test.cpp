// The simulated driver: its table, what it tells of a program, and the worker when that is its only GPU.
#include <cuda.h>

#include <nlohmann/json.hpp>

#include "app/cuda/call_names.h"
#include "sim/os/shell.h"
#include "sim/os/surroundings.h"
#include "tests/support/local_program.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

nlohmann::json measure_on_the_simulator(const std::string& name) {
  const os::ScratchFolder folder;
  const os::Path worker = folder.path() / "worker";
  const auto ours = [](const char* path) { return os::quoted_for_shell((os::program_folder() / path).string()); };
  os::write_file(worker, fmt::format("#!/bin/sh\nexec {} exec -q /usr/bin/env -- LD_LIBRARY_PATH={} {}\n",
                                     ours("warploom"), ours("../lib/warploom/driver"), ours("warploom-worker")));
  permissions(worker, std::filesystem::perms::owner_all);
  const auto ending =
      warploom({"run", in_tests("reference/" + name + ".toml"), "--gpu", "--json", "--gpu-seconds", "600"},
               {"WARPLOOM_WORKER=" + worker.string()});
  CAPTURE(ending.errors);
  REQUIRE(ending.status == 0);
  return nlohmann::json::parse(ending.output);
}

}  // namespace

TEST_CASE("The driver serves each call with the arguments that NVIDIA's header gives it") {
  const runtime::Calls calls;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  WARPLOOM_FOR_EACH_DRIVER_CALL(CHECK_CALL)
  WARPLOOM_FOR_EACH_DRIVER_CALL_IN_A_STREAM(CHECK_CALL)
#pragma GCC diagnostic pop
}

TEST_CASE("The driver names a mistake in a kernel that NVRTC compiled by that source's line") {
  const app::ProgramTrace trace = run_program(in_tests("programs/driver.cu"), {.arguments = {"fault"}});
  REQUIRE(trace.findings().size() == 1);
  CHECK(trace.findings().front().file == "scale.cu");
  CHECK(trace.findings().front().line == 4);
  CHECK_THAT(trace.files.at("scale.cu"), ContainsSubstring("values[threadIdx.x] *= by;"));
}

TEST_CASE("The worker's launches, probes and logs give back what the simulator did") {
  for (const char* name : {"cases/vec_add_1000", "objects/cases/texture_clamped", "objects/cases/by_struct"}) {
    CAPTURE(name);
    const nlohmann::json report = measure_on_the_simulator(name);
    const nlohmann::json& measured = report.at("measured");
    CHECK(measured.at("device") == "H100 (simulated)");
    CHECK(measured.at("buffers") == report.at("simulated").at("buffers"));
    CHECK(measured.at("counters").at("global_store_sectors") ==
          report.at("simulated").at("counters").at("global_store_sectors"));
    CHECK(measured.at("cycles") > 0);
  }
}

}  // namespace warploom::test
