// Files that a release saved must open whole in every later one. Those in tests/formats are never changed.
#include <nlohmann/json.hpp>

#include "app/course/course.h"
#include "app/files/opened.h"
#include "app/program/kept_scenario.h"
#include "app/session/preferences.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {

using Json = nlohmann::json;

TEST_CASE("A trace of format 1 opens whole") {
  const Json report = Json::parse(warploom({"run", in_tests("formats/format_1.wlt"), "--json"}).output);
  CHECK(report["measured"]["origin"] == "recorded");
  CHECK(report["measured"]["cycles"] == 494);
  CHECK(report["comparison"]["warps_compared"] == 8);
  const Json twin = Json::parse(warploom({"run", in_tests("formats/format_1_twin.wlt"), "--json"}).output)["tile"];
  CHECK(twin["simulated"]["tile_traffic"]["load_sectors"] == 64);
}

TEST_CASE("A whole program's trace of format 2 opens whole") {
  const app::ProgramTrace trace = app::load_program(in_tests("formats/program_2.wlt"));
  CHECK(trace.record.output == "z[0] = 3\n");
  CHECK(trace.record.totals.bytes_to_device == 8 << 20);
  const app::KeptScenario kept = app::scenario_of(trace, *trace.kept(1));
  app::Runner own(runner().compiler());
  own.adopt(kept.code);
  CHECK(trace_of(own.simulate(kept.scenario, trace.gpu, {})).buffers.at(2).sum == 3 << 20);
}

TEST_CASE("Traces with their messages' parts and their arrays' shapes open whole") {
  const app::Run run = app::load_runs(in_tests("formats/format_1_parts.wlt")).front();
  CHECK_THAT(run.findings().front().message.in(chinese_catalogue()),
             ContainsSubstring("sb[2][0]") && ContainsSubstring("线程块"));
  CHECK(std::ranges::count(trace_of(run).regions, std::vector<int64_t>{4, 16}, &Region::shape) == 1);
  const app::ProgramTrace program = app::load_program(in_tests("formats/program_2_parts.wlt"));
  CHECK_THAT(program.findings().front().message.in(chinese_catalogue()), ContainsSubstring("主机"));
}

TEST_CASE("Every file in tests/formats opens") {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(in_tests("formats"))) {
    const os::Path& path = entry.path();
    const std::string name = path.filename();
    CAPTURE(path);
    if (entry.is_directory() || name.starts_with("sentences_") || name.starts_with("unsaved_")) continue;
    if (std::ranges::count(std::array{".cu", ".cuh", ".csv", ".dat", ".png"}, path.extension()) > 0) continue;
    if (app::is_program_trace(path)) {
      CHECK(!app::load_program(path).record.events.empty());
    } else if (app::is_playlist(path)) {
      CHECK(!app::load_playlist(path).stops.empty());
    } else if (name.starts_with("profile_")) {
      CHECK(app::load_profile(path).sms > 0);
    } else if (name.starts_with("window_")) {
      CHECK(app::load_preferences(path) != app::Preferences());
    } else {
      CHECK(!app::Opened(path, app::kLargestTrace).scenario->files.empty());
    }
  }
}

TEST_CASE("A lesson of format 1 opens whole, and still fits its recording") {
  const auto ending = warploom({"prove", in_tests("formats/lesson_1/ragged_tail.toml")});
  CHECK(ending.status == 0);
  CHECK_THAT(ending.output, ContainsSubstring("holds  measured: unguarded.crc32.c == guarded.crc32.c"));
}

TEST_CASE("A scenario of format 2 opens whole, and its generators give what they gave") {
  const app::Run run = run_file(in_tests("formats/scenario_2/tint.toml"));
  std::vector<uint32_t> checksums;
  std::ranges::transform(trace_of(run).buffers, std::back_inserter(checksums), &BufferSummary::crc32);
  CHECK(checksums == std::vector<uint32_t>{0x79f441ff, 0x8eefed1d, 0xe942a9d0, 0x23b608db, 0xd7346f94, 0x574d2b38,
                                           0x519ae78f, 0xf4528077});
  CHECK(trace_of(run).buffers[2].samples == std::vector<double>{200, 380, 660, 940, 1220, 1800});
  CHECK(run.main.arrays[1].shape == std::vector<int64_t>{2, 3, 3});
}

TEST_CASE("A profile and a playlist of format 1 open whole") {
  const Profile gpu = app::load_profile(in_tests("formats/profile_1.toml"));
  CHECK((gpu.sms == 132 && gpu.l2_latency == 284 && gpu.dram_efficiency == 0.906));
  const app::Playlist playlist = app::load_playlist(in_tests("formats/lecture_1.playlist"));
  CHECK(playlist.stops.front().lesson.stem() == "memory_hierarchy");
  CHECK(!playlist.title.chinese.empty());
}

TEST_CASE("Settings of format 1 open whole, and are saved as they were") {
  app::Preferences expected{true, "zh", 1.2, 0.3, 1280, 720, "me@lab", {"/课程/a \"b\".cu", "/c.toml"}};
  CHECK(app::load_preferences(in_tests("formats/window_1.toml")) == expected);
  const Folder folder;
  CHECK(app::load_preferences(folder.path("new/window.toml")) == app::Preferences());
  expected.studied = {{{"04_ragged_tail", {1, 3}}, {"my \"own\"", {2}}}, {"1_guard"}};
  app::save_preferences(folder.path("new/window.toml"), expected);
  CHECK(app::load_preferences(folder.path("new/window.toml")) == expected);
  CHECK_THROWS_WITH(app::load_preferences(folder.write("later.toml", "format = 2")), ContainsSubstring("newer"));
}

}  // namespace warploom::test
