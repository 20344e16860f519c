// The machine code that the model replays, against Nsight Compute's counts of what an H100 ran.
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/run/figures.h"
#include "app/run/sentences.h"
#include "sim/timing/itinerary.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

struct CountedCase {
  std::string name;
  os::Path path;
  nlohmann::json counters;
};

// Those that are quick to time whole.
std::vector<CountedCase> counted_cases(const std::string& folder) {
  const auto all = nlohmann::json::parse(os::read_file(in_tests("reference") / folder / "h100.json", 1 << 20));
  std::vector<CountedCase> cases;
  for (const os::Path& path : cases_in(folder)) {
    const std::string name = path.stem().string();
    const bool depends_on_order = os::read_file(path, 1 << 20).find("# order-dependent") != std::string::npos;
    if (!depends_on_order && all[name]["counters"]["sass_warp_instructions"] < 1'500'000)
      cases.push_back({name, path, all[name]["counters"]});
  }
  return cases;
}

CountedCase case_named(const std::vector<CountedCase>& cases, const std::string& name) {
  const auto found = std::ranges::find(cases, name, &CountedCase::name);
  REQUIRE(found != cases.end());
  return *found;
}

}  // namespace

TEST_CASE("Replay: warps run the machine instructions that the H100 ran") {
  // The share by which these may differ: a subroutine's tests and a branch table are not evaluated.
  const std::map<std::string, double> inexact{
      {"float_quotient_of_zero", 0.08}, {"special_functions", 0.01}, {"many_ways", 0.06},
      {"nested_tests", 0.01},           {"collatz", 0.001},          {"recursion", 0.06}};
  for (const CountedCase& it : counted_cases(GENERATE("steering", ".", "practice", "unseen"))) {
    CAPTURE(it.name);
    const app::Run run = run_file(it.path, {.simulation = {.timing = launch::Timing::full, .checks = false}});
    const Replay& replay = trace_of(run).timing->replay;
    const auto wanted = it.counters["sass_warp_instructions"].get<double>();
    CHECK(replay.lost_warps == 0);
    if (inexact.contains(it.name)) {
      CHECK(std::abs(double(replay.instructions) / wanted - 1) <= inexact.at(it.name));
    } else {
      CHECK(double(replay.instructions) == wanted);
      CHECK(replay.divergent_branches == it.counters["sass_divergent_branches"]);
    }
  }
}

TEST_CASE("Replay: a choice that became two like instructions is not taken for two turns of its loop") {
  const auto instructions = [](int steps) {
    const std::string source = R"(__global__ void k(int* out, int steps) {
      size_t state = threadIdx.x;
      int place = 0, lowest = 0;
      for (int i = 0; i < steps; ++i) {
        state = state * 0x2545f4914f6cdd1dull + 777;
        place += state >> 63 ? 1 : -1;
        lowest = max(lowest, abs(place));
      }
      out[threadIdx.x] = lowest;
    })";
    const Trace trace = trace_of(run_source(source, fmt::format(R"(
      grid = 1
      block = 32
      args = [{{ name = "out", type = "i32", count = 32 }}, {{ name = "steps", type = "i32", value = {} }}])",
                                                                steps)));
    return trace.timing->replay.instructions;
  };
  // The PTX makes four steps in a turn, and so does the machine code. So each four more must cost the same.
  const uint64_t one_turn = instructions(44) - instructions(40);
  CHECK(one_turn > 40);
  CHECK(instructions(48) - instructions(44) == one_turn);
}

TEST_CASE("Replay: requests are the machine's, however ptxas merged or regrouped them") {
  for (const CountedCase& it : counted_cases(GENERATE("steering", "practice", "unseen"))) {
    if (it.name == "one_thread_adds_up") continue;  // ptxas loads some words twice, which the counters do not know
    const app::Settings figures =
        app::figures_of(run_file(it.path, {.simulation = {.timing = launch::Timing::off, .checks = false}}));
    for (const std::string name : {"global_load_requests", "global_load_sectors", "global_store_requests",
                                   "global_store_sectors", "shared_load_wavefronts"}) {
      CAPTURE(it.name, name);
      const auto wanted = it.counters[name].get<double>();
      CHECK(std::abs(figures.at(name).real - wanted) <= (name.starts_with("shared") ? 0.02 * wanted : 0));
    }
  }
}

TEST_CASE("Replay: a branch that the machine code keeps is counted as splitting the warp") {
  const std::vector<CountedCase> cases = counted_cases("steering");
  const CountedCase it = case_named(cases, GENERATE("one_thread_works", "one_thread_adds_up", "halving"));
  CAPTURE(it.name);
  CHECK(app::figures_of(run_file(it.path)).at("divergent_branches").real == it.counters["sass_divergent_branches"]);
}

TEST_CASE("Replay: a loop of nothing but texture reads makes all its turns") {
  const app::Run run = run_source(R"(
__global__ void hop(cudaTextureObject_t next, float* out, int hops) {
  float at = 0;
#pragma unroll 16
  for (int h = 0; h < hops; ++h) at = tex2D<float>(next, at, 0);
  out[threadIdx.x] = at;
})",
                                  R"(grid = 1
block = 32
args = [{name = "next", type = "f32", shape = [2, 32], init = "(i + 1) % 32", texture = {}},
        {name = "out", type = "f32", count = 32}, {name = "hops", type = "i32", value = 1000}])");
  CHECK(trace_of(run).timing->replay.instructions > 1000);
}

TEST_CASE("Replay: a loop of long arithmetic makes all its turns") {
  const std::string turn = GENERATE("x = sqrtf(x + 2)", "x = 7 / (x + 1)", "y = sqrt(y + 2) / (y + 3)",
                                    "k = (k * 77 + 5) % (k + 1001)", "x = powf(x + 2, 0.3f)", "x = sinf(x) + 1 / x");
  const std::string turns = GENERATE("640", "n");
  CAPTURE(turn, turns);
  const app::Run run = run_source(R"(
__global__ void chain(float* out, int n) {
  float x = threadIdx.x + 1;
  double y = x;
  long long k = n;
  for (int i = 0; i < )" + turns + "; ++i) " +
                                      turn + R"(;
  out[threadIdx.x] = x + y + k;
})",
                                  R"(grid = 1
block = 32
args = [{name = "out", type = "f32", count = 32}, {name = "n", type = "i32", value = 640}])");
  CHECK(trace_of(run).timing->replay.lost_warps == 0);
  CHECK(trace_of(run).timing->replay.instructions > 640 * 10);
}

TEST_CASE("Replay: it says when it has lost its way") {
  const app::Run run = run_file(in_tests("reference/steering/cases/strips.toml"));
  const Kernel& kernel = *run.main.simulated->kernel();
  std::vector<timing::Visit> straight_through;
  straight_through.reserve(kernel.flow.segments.size());
  for (int segment = 0; segment < int(kernel.flow.segments.size()); ++segment)
    straight_through.push_back({segment, kAllLanes});
  // One turn of a loop that ptxas unrolled whole is something that the machine code cannot do.
  const timing::Polls polls(kernel);
  CHECK(timing::Navigator(kernel, polls).follow(straight_through).lost_at.has_value());

  app::Side side = *run.main.simulated;
  CHECK_THAT(app::describe_time(run.main, side).english(), !ContainsSubstring("rough"));
  side.trace.timing->replay = {.lost_warps = 1, .lost_at_line = 12};
  CHECK_THAT(app::describe_time(run.main, side).english(), ContainsSubstring("rough") && ContainsSubstring("line 12"));
}

}  // namespace warploom::test
