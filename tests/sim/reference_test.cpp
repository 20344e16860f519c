// The simulator against what an H100 did. tests/reference/README.md says how each set was recorded.
#include <cmath>
#include <nlohmann/json.hpp>
#include <regex>

#include "app/run/figures.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Json = nlohmann::json;

// Python writes the sum of a buffer that overflowed in a way that JSON lacks.
Json recorded(const std::string& file) {
  const std::string text = os::read_file(in_tests("reference") / file, 1 << 20);
  return Json::parse(std::regex_replace(text, std::regex("-?Infinity|NaN"), "null"));
}

bool is_marked(const os::Path& path, const char* mark) {
  return os::read_file(path, 1 << 20).find(mark) != std::string::npos;
}

double cycles_of(const os::Path& path, launch::Timing timing = launch::Timing::automatic) {
  return double(*trace_of(run_file(path, {.simulation = {.timing = timing, .checks = false}})).cycles);
}

void check_outputs(const std::string& folder, const std::string& file) {
  const Json all = recorded(folder + "/" + file);
  REQUIRE(cases_in(folder).size() == all.size());
  for (const os::Path& path : cases_in(folder)) {
    CAPTURE(path);
    const Json& wanted = all.at(path.stem().string());
    const app::Run run = run_file(path, {.simulation = {.timing = launch::Timing::off, .host_threads = 2}});
    const Trace& trace = trace_of(run);
    CHECK(errors_of(run).empty());
    CHECK(trace.printed == wanted.value("printed", ""));
    for (const BufferSummary& buffer : trace.buffers) {
      CAPTURE(buffer.name);
      if (!wanted["buffers"].contains(buffer.name)) continue;
      const Json& theirs = wanted["buffers"][buffer.name];
      if (is_marked(path, "# approximate")) {
        CHECK(std::abs(buffer.sum - theirs["sum"].get<double>()) <= 1e-5 * std::max(std::abs(buffer.sum), 10.0));
      } else {
        CHECK(buffer.crc32 == theirs["crc32"]);
      }
    }
    if (!wanted.contains("blocks_per_sm")) continue;
    CHECK(trace.registers_per_thread == wanted["registers_per_thread"].get<int>());
    CHECK(trace.occupancy->blocks_per_sm == wanted["blocks_per_sm"]);
  }
}

// By case: the simulated cycles over the measured ones, less one. Only every `step`th case is run.
std::map<std::string, double> cycle_errors(const std::string& folder, bool is_cold = false, size_t step = 1) {
  const Json all = recorded(folder + "/h100.json");
  const std::vector<os::Path> paths = cases_in(folder);
  std::map<std::string, double> errors;
  for (size_t i = 0; i < paths.size(); i += step) {
    if (is_marked(paths[i], "# order-dependent")) continue;
    const std::string name = paths[i].stem().string();
    const app::Run run = run_file(paths[i], {.simulation = {.cold_caches = is_cold, .checks = false}});
    errors[name] = double(*trace_of(run).cycles) / all[name][is_cold ? "cycles_cold" : "cycles"].get<double>() - 1;
  }
  return errors;
}

double mean_size(const std::map<std::string, double>& errors) {
  double sum = 0;
  for (const auto& [name, error] : errors) sum += std::abs(error);
  return sum / double(errors.size());
}

void check_each_within(const std::map<std::string, double>& errors, double most) {
  for (const auto& [name, error] : errors) {
    CAPTURE(name);
    CHECK(std::abs(error) <= most);
  }
}

}  // namespace

TEST_CASE("Kernels give the H100's outputs, registers and occupancy") {
  check_outputs(GENERATE(".", "practice", "unseen"), "h100.json");
}

TEST_CASE("Each instruction family gives the H100's results on edge values") {
  check_outputs(GENERATE("instructions", "objects"), "h100.json");
}

TEST_CASE("Tile kernels give the H100's results") {
  check_outputs("tile", "expected.json");
  check_outputs("tile_operations", "h100.json");
}

TEST_CASE("Memory counters are Nsight Compute's") {
  const Json all = recorded("h100.json");
  for (const os::Path& path : cases_in(".")) {
    if (is_marked(path, "# order-dependent")) continue;
    const app::Settings figures =
        app::figures_of(run_file(path, {.simulation = {.timing = launch::Timing::off, .checks = false}}));
    for (const std::string name : {"global_load_requests", "global_load_sectors", "global_store_requests",
                                   "global_store_sectors", "shared_load_wavefronts", "shared_store_wavefronts"}) {
      CAPTURE(path, name);
      const auto wanted = all[path.stem().string()]["counters"][name].get<double>();
      CHECK(std::abs(figures.at(name).real - wanted) <= (name.starts_with("shared") ? 0.02 * wanted : 0));
    }
  }
}

TEST_CASE("Each hazard is found at its line") {
  const Json all = recorded("hazards/expected.json");
  for (const os::Path& path : cases_in("hazards")) {
    const Json& wanted = all[path.stem().string()];
    CHECK(errors_of(run_file(path)) ==
          std::vector{fmt::format("{}:{}", wanted["kind"].get<std::string>(), wanted["line"].get<int>())});
  }
}

TEST_CASE("Cycles are near the H100's") {
  const auto errors = cycle_errors(GENERATE(".", "practice", "unseen"));
  CHECK(mean_size(errors) <= 0.08);
  check_each_within(errors, 0.30);
}

TEST_CASE("Cycles with cold caches are near the H100's") { CHECK(mean_size(cycle_errors(".", true)) <= 0.10); }

TEST_CASE("Cycles are near the H100's across the survey") {
  CHECK(mean_size(cycle_errors("survey/studied", false, 9)) <= 0.07);
}

TEST_CASE("The replay keeps its way where ptxas has moved, regrouped or repeated instructions") {
  const Json all = recorded("survey/studied/h100.json");
  const auto replay_of = [](const std::string& name) {
    const os::Path path = in_tests("reference/survey/studied/cases/" + name + ".toml");
    return trace_of(run_file(path, {.simulation = {.checks = false}})).timing.value_or(TimingDetail{}).replay;
  };
  for (const std::string name : {"rotary_8k-worked_out", "binomial_64-thread_option"}) {
    CAPTURE(name);
    const auto wanted = all[name]["counters"]["sass_warp_instructions"].get<double>();
    CHECK(std::abs(double(replay_of(name).instructions) / wanted - 1) <= 0.02);
  }
  for (const std::string name : {"rising_run_1200-quadratic", "slide_and_merge_2000-per_board"}) {
    CAPTURE(name);
    CHECK(replay_of(name).lost_warps == 0);
  }
}

TEST_CASE("Each mechanism takes the H100's time") {
  auto errors = cycle_errors("mechanisms");
  // The H100 joins more of these stores than the model does, as docs/timing-model.md says.
  CHECK(std::abs(errors.extract("fields_8_mb-updates_int_6_3").mapped()) <= 0.3);
  check_each_within(errors, 0.15);
}

TEST_CASE("Teaching pairs keep the H100's ratio") {
  const Json all = recorded("h100.json");
  for (const auto& [slow, fast] : std::map<std::string, std::string>{{"two_paths_run_1", "two_paths_run_32"},
                                                                     {"stride_8_f32", "stride_1_f32"},
                                                                     {"transpose_tiled", "transpose_padded"},
                                                                     {"bank_stride_32_f32", "bank_stride_33_f32"},
                                                                     {"matmul_naive", "matmul_tiled"},
                                                                     {"fma_chain_32_warps", "fma_chain_1_warp"},
                                                                     {"chase_l2_32_warps", "chase_l2"}}) {
    CAPTURE(slow);
    const double simulated = cycles_of(in_tests("reference/cases/" + slow + ".toml")) /
                             cycles_of(in_tests("reference/cases/" + fast + ".toml"));
    CHECK(std::abs(simulated / (all[slow]["cycles"].get<double>() / all[fast]["cycles"].get<double>()) - 1) <= 0.2);
  }
}

TEST_CASE("A sample stays near the whole launch") {
  const os::Path path = in_tests(GENERATE("reference/cases/vec_add_16m.toml", "reference/cases/matmul_naive.toml",
                                          "reference/cases/two_paths_run_1.toml"));
  CHECK(std::abs(cycles_of(path) / cycles_of(path, launch::Timing::full) - 1) <= 0.05);
}

}  // namespace warploom::test
