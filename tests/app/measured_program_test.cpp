#include "app/program/measured_program.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "app/program/program_report.h"
#include "gpu/worker/worker.h"
#include "sim/os/surroundings.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using runtime::HostEvent;
using runtime::Seen;
using Sighted = runtime::Sighting::Kind;

// Times are in microseconds.
Seen sighting(Sighted kind, uint32_t call, uint64_t start, uint64_t end, const std::string& name = "") {
  return {{.kind = kind, .call = call, .start = 1000 * start, .end = 1000 * end, .stream = 7}, name};
}

runtime::Record one_allocation_and_two_launches() {
  using enum HostEvent::Kind;
  return {.events = {{.kind = allocate, .call = "cudaMalloc", .line = 3},
                     {.kind = launch, .call = "<<<>>>", .line = 4, .stream = 1, .kernel = 0},
                     {.kind = launch, .call = "<<<>>>", .line = 5, .stream = 1, .kernel = 0}},
          .streams = 2,
          .kernels = {{.name = "add"}}};
}

// As they may come: work before its call, and a call that only asks something.
runtime::Watched notes_of_the_same() {
  return {.seen = {sighting(Sighted::kernel, 3, 540, 560, "_Z3addPf"),
                   sighting(Sighted::call, 1, 100, 520, "cudaMalloc_v3020"), sighting(Sighted::ready, 0, 0, 500),
                   sighting(Sighted::call, 2, 521, 522, "cudaGetDevice_v3020"),
                   sighting(Sighted::call, 3, 530, 535, "__cudaLaunchKernel_v13000"),
                   sighting(Sighted::call, 4, 536, 538, "cudaLaunchKernel_ptsz_v7000"),
                   sighting(Sighted::kernel, 4, 561, 571, "_Z3addPf")},
          .is_complete = true};
}

}  // namespace

TEST_CASE("Measured programs: calls are matched in order, on a clock that begins once CUDA has started") {
  const app::MeasuredProgram measured = app::match_to(one_allocation_and_two_launches(), notes_of_the_same());
  REQUIRE(measured.twins == std::vector{0, 1, 2});
  CHECK(measured.start_microseconds == 400);
  CHECK(measured.twin_of(0)->host_end == 20);
  const HostEvent& second = *measured.twin_of(2);
  CHECK(std::tuple(second.line, second.stream, second.device_start, second.device_end) == std::tuple(5, 1, 61, 71));
  CHECK(measured.record.totals.kernel_microseconds == 30);
  CHECK(measured.record.stopped.empty());
}

TEST_CASE("Measured programs: a call gets no line if the two runs went different ways") {
  runtime::Watched watched = notes_of_the_same();
  SECTION("another number of launches") {
    watched.seen.resize(5);
    CHECK(app::match_to(one_allocation_and_two_launches(), watched).twins == std::vector{0, -1, -1});
  }
  SECTION("another kernel") {
    watched.seen.back().name = "_Z5scalePf";
    const app::MeasuredProgram measured = app::match_to(one_allocation_and_two_launches(), watched);
    CHECK(measured.twins == std::vector{0, 1, -1});
    CHECK(measured.record.events.back().line == 0);
  }
}

TEST_CASE("Measured programs: a launch whose kernel has no times is still a launch, and the loss is told") {
  runtime::Watched watched = notes_of_the_same();
  watched.seen.pop_back();
  const app::MeasuredProgram measured = app::match_to(one_allocation_and_two_launches(), watched);
  const HostEvent& lost = *measured.twin_of(2);
  CHECK((lost.kind == HostEvent::Kind::launch && lost.stream == HostEvent::kNone && lost.line == 5));
  CHECK_THAT(measured.record.stopped.english(), ContainsSubstring("no times"));
}

TEST_CASE("Measured programs: the H100's run of the lesson on streams has a twin for every call") {
  const app::ProgramTrace trace = app::load_program(os::data_folder() / "scenarios/33_streams/streams_program.wlt");
  REQUIRE(trace.measured);
  for (size_t i = 0; i < trace.record.events.size(); ++i) {
    const HostEvent* twin = trace.measured->twin_of(i);
    REQUIRE(twin != nullptr);
    CHECK(twin->kind == trace.record.events[i].kind);
    if (app::is_work(*twin)) CHECK(twin->stream == trace.record.events[i].stream);
  }
  CHECK_THAT(app::summary_of(trace).english(), ContainsSubstring("It printed the same."));
  const auto report = nlohmann::json::parse(app::to_json(trace));
  CHECK(report["measured"]["figures"]["bytes_to_host"] == report["figures"]["bytes_to_host"]);
}

TEST_CASE("Measured programs: one is built for a real GPU, and either runs there or says why not") {
  const os::Path source = os::data_folder() / "scenarios/01_host_and_device/add.cu";
  try {
    const app::MeasuredProgram measured =
        app::measure_program({.sources = {source}}, 90, {}, runner().compiler().toolkit(), {}, nullptr);
    CHECK(measured.record.totals.launches == (measured.record.output == "z[0] = 3\n" ? 1 : 0));
  } catch (const gpu::GpuError& error) {
    CHECK_THAT(error.what(), ContainsSubstring("CUPTI cannot watch the program"));
  }
}

}  // namespace warploom::test
