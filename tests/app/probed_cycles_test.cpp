// The model's cycles as probes would count them, against the cycles that probes did count.
#include "app/course/course.h"
#include "app/course/quoting.h"
#include "app/files/scenario_file.h"
#include "app/files/trace_file.h"
#include "gpu/probe/light.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

const std::string kTinyLaunch = R"(
  grid = 1
  block = 128
  args = [{ name = "data", type = "f32", count = 128 }])";

}  // namespace

TEST_CASE("Probed cycles: they leave out the start-up, and atomics that are still on their way") {
  const Trace trace =
      trace_of(run_source("__global__ void add(float* data) { atomicAdd(data, float(threadIdx.x)); }", kTinyLaunch));
  REQUIRE(trace.as_probed);
  CHECK(trace.as_probed->start_up > 0);
  const auto of_the_probes = uint64_t(app::load_profile("h100").probe_latency);
  CHECK(trace.as_probed->cycles + trace.as_probed->start_up <= *trace.cycles + of_the_probes);
  // The last warp ends at its last instruction.
  const Trace detailed =
      trace_of(run_source("__global__ void add(float* data) { atomicAdd(data, float(threadIdx.x)); }", kTinyLaunch,
                          {.keeps_detail = true}));
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;
  for (const WarpDetail& warp : detailed.details.front().warps) {
    for (const Span& span : warp.spans) {
      if (span.stall != Stall::issuing) continue;
      first = std::min(first, span.start);
      last = std::max(last, span.end - 1);
    }
  }
  CHECK(trace.as_probed->start_up == first);
  CHECK(trace.as_probed->cycles == last - first + of_the_probes);
}

TEST_CASE("Probed cycles: a tiny launch has a range, as wide as the way to the far half of L2") {
  const app::Run run = run_source("__global__ void twice(float* data) { data[threadIdx.x] *= 2; }", kTinyLaunch);
  const ProbedCycles& probed = *trace_of(run).as_probed;
  CHECK((probed.fewest <= probed.cycles && probed.cycles <= probed.most));
  CHECK(double(probed.most - probed.fewest) >= run.gpu.l2_far_latency - 1);
  CHECK(double(probed.most - probed.fewest) < 1.5 * run.gpu.l2_far_latency);
}

TEST_CASE("Probed cycles: a measurement is the median launch with its buffers in the slower place") {
  std::vector<gpu::WarpTimes> launches;
  for (const uint64_t cycles : {450, 660, 2000, 640, 440, 650}) launches.push_back({.cycles = cycles});
  CHECK(gpu::median_of_slower_place(launches, 2) == 5);
}

// With -s, this lists every launch.
TEST_CASE("Probed cycles: the model is near the lessons' recordings") {
  double errors = 0;
  double outside = 0;  // of the model's range
  int launches = 0;
  std::string table;
  for (const app::ListedLesson& lesson : app::bundled_lessons()) {
    const auto scenario = app::load_scenario(lesson.path);
    for (const app::Run& recorded : app::load_runs(app::recording_path(lesson.path))) {
      if (!recorded.main.measured || !recorded.main.measured->trace.measured) continue;
      runner().adopt(recorded);
      const app::Run run = runner().simulate(scenario, app::load_profile("h100"),
                                             {.changes = recorded.settings, .simulation = {.checks = false}});
      const Trace& measured = recorded.main.measured->trace;
      REQUIRE(trace_of(run).as_probed);
      const ProbedCycles& model = *trace_of(run).as_probed;
      const double error = 100 * (double(model.cycles) / double(*measured.cycles) - 1);
      errors += std::abs(error);
      outside +=
          100 * std::abs(double(std::clamp(*measured.cycles, model.fewest, model.most)) / double(*measured.cycles) - 1);
      ++launches;
      table += fmt::format("{:2} {:+6.1f}% {} ({}-{}) for {} ({}-{}) {:.40}\n", lesson.number, error, model.cycles,
                           model.fewest, model.most, *measured.cycles, measured.measured->fewest_cycles,
                           measured.measured->most_cycles, app::describe_settings(run));
    }
  }
  INFO(table << launches << " launches");
  REQUIRE(launches > 130);
  CHECK(errors / launches < 8);
  CHECK(outside / launches < 7);
}

}  // namespace warploom::test
