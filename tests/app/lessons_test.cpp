// The course, its format, and the commands for teachers.
#include "app/course/course.h"
#include "app/course/proof.h"
#include "app/course/recording.h"
#include "app/files/scenario_file.h"
#include "app/files/trace_file.h"
#include "app/run/figures.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using app::Language;

const std::string kLessonSource = R"(
__global__ void ones(int* out) { out[threadIdx.x] = 1; }  // </pre><script>
__global__ void twos(int* out) { out[threadIdx.x] = 2; })";

const std::string kLaunch = R"(
grid = [1]
block = ["n"]
args = [{ name = "out", type = "i32", count = "n" }]
variants = { ones = { kernel = "ones" }, twos = { kernel = "twos" } }
params.n = { value = 32, choices = [32, 48, 64], max = "gpu.warps_per_sm" }
cases = { wide = { variant = "twos", n = "gpu.warps_per_sm" } }
)";

std::string write_lesson(const Folder& folder, const std::string& more) {
  folder.write("k.cu", kLessonSource);
  return folder.write("mine.toml", "source = 'k.cu'" + kLaunch + more);
}

std::vector<std::string> expressions_in(const std::string& text) {
  std::vector<std::string> found;
  for (const app::Piece& piece : app::pieces_of(text)) {
    if (piece.is_expression) found.push_back(piece.text);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

TEST_CASE("Lessons: every claim holds, in the simulation and in the recording") {
  for (const app::ListedLesson& lesson : app::bundled_lessons()) {
    CAPTURE(lesson.path);
    const std::vector<app::Run> recorded = app::load_runs(app::recording_path(lesson.path));
    const auto scenario = app::load_scenario(lesson.path);
    CHECK(std::ranges::any_of(scenario->claims, &app::Claim::is_of_measurement));
    for (const app::Tested& result : app::prove({scenario, runner(), recorded, app::load_profile("h100"), {}})) {
      CAPTURE(result.text.english());
      CHECK(result.holds);
    }
  }
}

TEST_CASE("Lessons: printf, a lock, spills and float atomics take about as long as on the H100") {
  const auto [number, name] =
      GENERATE(table<int, std::string>({{2, "larger"}, {9, "locked"}, {15, "capped"}, {17, "large_atomics"}}));
  const os::Path path = app::bundled_lessons().at(number - 1).path;
  const std::vector<app::Run> recorded = app::load_runs(app::recording_path(path));
  const auto scenario = app::load_scenario(path);
  const auto named = std::ranges::find(scenario->cases, name, &app::Case::name);
  REQUIRE(named != scenario->cases.end());
  const app::Settings figures =
      app::figures_of(app::CaseRunner{scenario, runner(), recorded, app::load_profile("h100"), {}}.run(*named));
  CAPTURE(number);
  CHECK(std::abs(figures.at("probed_cycles").real / figures.at("measured.cycles").real - 1) < 0.25);
}

TEST_CASE("Lessons: they are numbered with no gap, each has a prediction, and both languages quote the same figures") {
  const std::vector<app::ListedLesson> lessons = app::bundled_lessons();
  REQUIRE(lessons.size() >= 24);
  uint64_t bytes = 0;
  for (const app::ListedLesson& lesson : lessons) {
    const auto scenario = app::load_scenario(lesson.path);
    bytes += file_size(app::recording_path(lesson.path));
    CHECK(lesson.number == &lesson - lessons.data() + 1);
    CHECK((!lesson.title.chinese.empty() && !lesson.summary.chinese.empty()));
    CHECK(std::ranges::any_of(scenario->steps, [](const app::TourStep& it) { return it.prediction.has_value(); }));
    for (const app::TourStep& step : scenario->steps) {
      CAPTURE(lesson.path, step.words.english);
      CHECK(!step.words.chinese.empty());
      for (const app::Words& words : app::words_in(step))
        CHECK(expressions_in(words.english) == expressions_in(words.in(Language::chinese)));
    }
  }
  CHECK(bytes < 8'000'000);
}

TEST_CASE("Lessons: always picking the first choice, the last or the longest does little better than chance") {
  double by_chance = 0;
  std::map<std::string, int> right_when;
  for (const app::ListedLesson& lesson : app::bundled_lessons()) {
    const auto scenario = app::load_scenario(lesson.path);
    for (const app::TourStep& step : scenario->steps) {
      if (!step.prediction || !step.prediction->right) continue;
      const auto& [question, choices, right] = *step.prediction;
      const auto length = [](const app::Words& it) { return it.english.size(); };
      const auto as_long = [&](const app::Words& it) { return length(it) >= length(choices[*right]); };
      by_chance += 1.0 / double(choices.size());
      right_when["first"] += *right == 0;
      right_when["last"] += *right + 1 == choices.size();
      right_when["longest"] += std::ranges::count_if(choices, as_long) == 1;
    }
  }
  for (const auto& [habit, times] : right_when) {
    CAPTURE(habit);
    CHECK(times < 1.25 * by_chance);
  }
}

TEST_CASE("Lessons: variants, cases and ranges follow their names and the GPU") {
  const auto scenario =
      scenario_of(kLessonSource, kLaunch + "steps = [{ text = '{{{sum.out}}} {wide.out[47]} {wide.n} {x}' }]");
  const std::vector<app::Run> none;
  const app::CaseRunner cases{scenario, runner(), none, app::load_profile("rtx3090"), {}};
  app::Quoted quoted;
  cases.quote(scenario->steps[0], quoted);
  CHECK(app::fill_in(scenario->steps[0].words.english, cases.run({}), quoted) == "{32} 2 48 ?");
  CHECK(scenario->parameters[1].within(app::figures_of(cases.gpu)).choices.size() == 2);
  CHECK(scenario->settings_with({{"variant", app::parse_setting("twos", "")}})["variant"].integer == 1);
  CHECK_THROWS_WITH(scenario->settings_with({{"variant", app::parse_setting("two", "")}}),
                    ContainsSubstring("'twos'?"));
  CHECK_THROWS_WITH(scenario->settings_with({{"variant", app::Number::of(2)}}), ContainsSubstring("one of ones, twos"));
  CHECK(app::choose_language("zh_CN.UTF-8") == Language::chinese);
}

TEST_CASE("Lessons: a recording keeps its totals and the selected blocks, and others while there is room") {
  app::Run run = run_source("__global__ void k(int* out) { out[blockIdx.x * 32 + threadIdx.x] = 1; }",
                            "grid = 8\nblock = 32\nargs = [{ name = 'out', type = 'i32', count = 256 }]\n"
                            "steps = [{ text = 'Look.', block = 5 }]",
                            {.keeps_detail = true});
  run.main.measured = run.main.simulated;
  const auto blocks_within = [&](uint64_t bytes) {
    const app::Sides kept = app::as_recording(run, bytes).main;
    CHECK((kept.simulated == nullptr && kept.measured->trace.totals.size() == trace_of(run).totals.size()));
    std::vector<uint64_t> blocks;
    for (const BlockDetail& it : kept.measured->trace.details) blocks.push_back(it.block);
    return blocks;
  };
  CHECK(blocks_within(0) == std::vector<uint64_t>{0, 5});
  CHECK(blocks_within(1 << 20).size() == 8);
}

TEST_CASE("Lessons: a mistake in a step is named, with its line") {
  const auto [step, complaint] = GENERATE(table<std::string, std::string>({
      {"case = 'narrow'", "not in [cases]"},
      {"set = { variant = 'threes' }", "one of ones, twos"},
      {"question = 'Which?', choices = ['a', 'b'], answer = 3", "counting from 1"},
      {"text = { en = 'a', fr = 'b' }", "'fr' is not a key"},
      {"chart = { figure = 'cycles' }", "one for each bar"},
      {"warp = -1", "from 0"},
  }));
  CHECK_THROWS_WITH(scenario_of(kLessonSource, kLaunch + "steps = [{ " + step + " }]"),
                    ContainsSubstring("test.toml:9") && ContainsSubstring(complaint));
}

TEST_CASE("Lessons: prove fails a false claim, an unknown figure and a missing recording") {
  const Folder folder;
  const auto ending = warploom({"prove", write_lesson(folder, R"(steps = [{ text = '{cycels}' }]
claims = { simulated = ['wide.sum.out == sum.out'], both = ['wide.sum.out == 4 * sum.out'] })")});
  CHECK(ending.status == 1);
  for (const char* line :
       {"FAILS  simulated: wide.sum.out == sum.out  (128, 32)", "holds  simulated: wide.sum.out == 4",
        "FAILS  measured: wide.sum.out == 4", "Did you mean 'cycles'?", "there is no recording"})
    CHECK_THAT(ending.output, ContainsSubstring(line));
}

TEST_CASE("Lessons: prove asks for a recording only if the lesson says something about a GPU") {
  const auto [step, status] = GENERATE(table<std::string, int>({{"text = 'It is {wide.sum.out}.'", 0},
                                                                {"chart = { figure = 'cycles', cases = ['wide'] }", 0},
                                                                {"text = 'It took {wide.measured.cycles}.'", 1},
                                                                {"text = 'Look.', measured = true", 1}}));
  const Folder folder;
  const auto ending =
      warploom({"prove", write_lesson(folder, "claims.simulated = ['sum.out == 32']\nsteps = [{ " + step + " }]")});
  CAPTURE(step, ending.output);
  CHECK(ending.status == status);
  CHECK((ending.output.find("there is no recording") != std::string::npos) == (status == 1));
}

TEST_CASE("Lessons: a recording carries the code that no GPU ran, so that its lesson needs no compiler") {
  const Folder folder;
  const std::string lesson = write_lesson(folder, R"(
steps = [{ text = 'a', view = 'debug', line = 2, round = 1 }, { text = 'b', case = 'wide', element = 'out[1]' },
         { text = 'c', model = 'rtx3090' }])");
  const auto proves = [&] {
    return warploom({"prove", lesson}, {"WARPLOOM_CUDA=/nowhere", "WARPLOOM_CACHE=" + folder.path("cache")}).status ==
           0;
  };
  CHECK(!proves());
  REQUIRE(warploom({"record", "--code-only", lesson}).status == 0);
  CHECK(app::spare_codes_in(app::load_runs(app::recording_path(lesson))).size() == 4);
  CHECK(proves());
}

TEST_CASE("Lessons: adding code to a recording leaves its measurements as they were") {
  const Folder folder;
  copy(os::Path(in_tests("formats/lesson_1")), folder.path(""));
  const auto measurements = [&] {
    std::vector<app::Run> runs = app::load_runs(folder.path("ragged_tail.wlt"));
    for (app::Run& run : runs) run.spare_codes.clear();
    return app::pack_runs(runs);
  };
  const std::string before = measurements();
  REQUIRE(warploom({"record", "--code-only", folder.path("ragged_tail.toml")}).status == 0);
  CHECK((measurements() == before));
}

TEST_CASE("Lessons: a playlist orders steps, and rehearsing it compiles them") {
  const Folder folder;
  write_lesson(folder, "steps = [{ text = 'a' }, { text = 'b', case = 'wide' }]");
  const auto playlist = [&](const std::string& entries) {
    return folder.write("a.playlist", "play = [" + entries + "]");
  };
  const app::Playlist list = app::load_playlist(playlist("{ lesson = 'mine.toml', steps = [2, 1] }, { lesson = 2 }"));
  REQUIRE(list.stops.size() == 6);
  CHECK((list.stops[0].step == 1 && list.stops[1].step == 0 && list.stops[5].lesson.stem() == "who_am_i"));

  // The teacher's own lesson has no recording, and there is no such GPU. The bundled one needs none.
  const std::string cache = "WARPLOOM_CACHE=" + folder.path("cache");
  const auto ending = warploom({"rehearse", folder.path("a.playlist"), "--device", "999"}, {cache});
  CHECK(ending.status == 3);
  CHECK_THAT(ending.errors, ContainsSubstring("mine.toml: compiled, but not recorded"));
  CHECK_THAT(ending.output, ContainsSubstring("who_am_i.toml: ready"));
  CHECK(
      warploom({"run", folder.path("mine.toml"), "--set", "variant=1", "--compile-seconds", "0.001"}, {cache}).status ==
      0);

  CHECK_THROWS_WITH(app::load_playlist(playlist("{ lesson = 99 }")),
                    ContainsSubstring(fmt::format("from 1 to {}", app::bundled_lessons().size())));
  CHECK_THROWS_WITH(app::load_playlist(playlist("{ lesson = 'mine.toml', steps = [3] }")),
                    ContainsSubstring("from 1 to 2"));
  CHECK_THROWS_WITH(app::load_playlist(playlist("")), ContainsSubstring("'play' is missing"));
}

TEST_CASE("Lessons: a handout letters its choices, and sets Markdown") {
  const Folder folder;
  const std::string lesson = write_lesson(
      folder, "steps = [{ text = '**{n}** is a*b*c', question = 'Is `n` 4?', choices = ['4', '{n}'], answer = 2 }]");
  REQUIRE(warploom({"export", lesson, "--html", folder.path("a.html"), "--no-pictures", "--lang", "en"}).status == 0);
  for (const char* part :
       {"<ol type=A><li>4<li>32</ol>", "The answer is B: 32", "Is <code>n</code> 4?", "<strong>32</strong> is a*b*c"})
    CHECK(folder.read("a.html").find(part) != std::string::npos);
}

TEST_CASE("Lessons: a handout holds its pictures, follows the language, and keeps text as text") {
  const Folder folder;
  const std::string lesson = write_lesson(folder, R"(title = '<img src=x>'
steps = [{ text = { en = 'It is {wide.sum.out}', zh = '它是 {wide.sum.out}' }, question = '"<b>', line = 2 }])");
  const std::string page = folder.path("page.html");
  REQUIRE(warploom({"export", lesson, "--html", page}, {"LANGUAGE", "LC_ALL=zh_CN.UTF-8"}).status == 0);
  const std::string html = folder.read("page.html");
  for (const char* part : {"lang=zh-Hans", "它是 128", "data:image/png;base64,iVBORw0KGgo", "&#60;script&#62;"})
    CHECK(html.find(part) != std::string::npos);
  for (const char* part : {"<script", "<img src=x", "<b>", "http:", "https:"})
    CHECK(html.find(part) == std::string::npos);

  CHECK(warploom({"export", lesson, "--html", page, "--no-pictures", "--set", "n=64"}, {"DISPLAY"}).status == 0);
  CHECK_THAT(folder.read("page.html"), ContainsSubstring("variant = ones, n = 64"));
  CHECK_THAT(warploom({"export", lesson, "--html", folder.path("k.cu")}).errors, ContainsSubstring("not overwritten"));
}

}  // namespace warploom::test
