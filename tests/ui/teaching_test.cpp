// Lessons, lectures and whole programs in the window.
#include "tests/ui/user.h"

namespace warploom::test {
namespace {

os::Path lesson(int number) { return app::bundled_lessons().at(number - 1).path; }

}  // namespace

TEST_CASE("A prediction hides the results until it is made, and a step can be left and returned to") {
  User user;
  user.open(lesson(2));
  CHECK((user.sees("veil") && !user.sees("Printed")));
  user.click("choice 2");
  CHECK((user.sees("You were right") && !user.sees("veil")));
  user.click("Next");
  user.click("Next");
  user.click("choice 0");
  CHECK(user.sees("Not quite"));
  CHECK((user.sees("answered question") && user.sees("wrong choice 0") && user.sees("right choice 1")));
  CHECK((user.gui->choices.view == app::ViewKind::mapping && user.selection().block == 3));
  user.click("slider grid", 1);
  CHECK(user.figure("blocks") == 16);
  CHECK(!user.sees("answered question"));
  user.click("Return");
  CHECK(user.figure("blocks") == 4);
  user.click("Lessons");
  user.click("lesson 4");
  CHECK(user.gui->session.document().path == lesson(4));
}

TEST_CASE("The Lessons dialog shows what was finished, and opens a copy of an exercise that keeps its edits") {
  User user({.language = GENERATE("en", "zh"), .width = 1280, .height = 720});
  user.gui->exercises_folder = user.folder.path("mine");
  app::Guide& guide = user.gui->guide;
  const app::Studied& studied = user.gui->preferences.studied;
  const auto press = [&](MessageId button) { user.click(user.gui->canvas.say(button)); };
  user.open(lesson(4));
  press("guide.next"_id);
  CHECK(studied.steps.at("04_ragged_tail") == std::set{1});  // the second is still asking
  while (guide.can_go(1)) user.press(ImGuiKey_PageDown);

  press("guide.exercise"_id);
  REQUIRE(user.gui->session.document().path == user.folder.path("mine/1_guard/task.toml"));
  CHECK(studied.exercises.empty());
  const std::string answer = user.folder.read("mine/1_guard/answer.cu");
  user.gui->session.edit("starter.cu", answer);
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  press("menu.lessons"_id);
  CHECK((user.sees("done 04_ragged_tail") && user.sees("done 1_guard") && !user.sees("done 05_mapping")));
  CHECK_THAT(user.gui->canvas.cut_texts, IsEmpty());
  for (const app::ListedLesson& it : guide.course()) CHECK(user.sees(fmt::format("lesson {}", it.number)));
  for (const app::Exercise& it : guide.contents().exercises) CHECK(user.sees("exercise " + it.name));

  user.click("exercise 1_guard");
  CHECK(user.gui->session.editable_files().at("starter.cu") == answer);
  user.open(lesson(2));
  press("menu.lessons"_id);
  press("course.forget"_id);
  CHECK(studied != app::Studied());
  press("course.forget"_id);
  CHECK(studied == app::Studied());
}

TEST_CASE("A lesson's Markdown is set, and its link opens when it is clicked") {
  User user;
  std::string drawn;
  user.gui->canvas.on_drawn = [&](const ui::Text& text, ui::Face) { drawn += user.gui->canvas.say(text); };
  static std::string opened;
  ImGui::GetPlatformIO().Platform_OpenInShellFn = [](ImGuiContext*, const char* link) {
    return !(opened = link).empty();
  };
  user.folder.write("a.cu", "__global__ void k() {}\n");
  user.open(user.folder.write("a.toml", R"(source = 'a.cu'
grid = 1
block = 32
steps = [{ text = 'A *warp* has `{threads}` lanes, or a*b*c. See [this](https://example.org/a).' }])"));
  CHECK_THAT(drawn, ContainsSubstring("A warp has 32 lanes, or a*b*c. See this."));
  CHECK(opened.empty());
  user.click("https://example.org/a");
  CHECK(opened == "https://example.org/a");
}

TEST_CASE("A clicker leads through a playlist, from one lesson to another") {
  User user;
  user.open(user.folder.write("a.playlist", "play = [{ lesson = 8, steps = [2] }, { lesson = 4, steps = [2, 1] }]"));
  CHECK((user.gui->is_presenting && user.run().settings.at("run").integer == 64));
  user.press(ImGuiKey_PageDown);
  CHECK((user.gui->session.document().path == lesson(4) && user.sees("veil")));
  user.press(ImGuiKey_RightArrow);
  CHECK((!user.sees("veil") && errors_of(user.run()) == std::vector<std::string>{"out_of_bounds:6"}));
  user.press(ImGuiKey_RightArrow);
  CHECK(errors_of(user.run()).empty());
  user.press(ImGuiKey_H);
  CHECK(user.sees("veil"));
}

TEST_CASE("A whole program runs only when asked, and its launches open with their real arguments") {
  User user;
  const std::string source = R"(#include <stdio.h>
    __global__ void fill(int* out, int value) { out[threadIdx.x] = value; }
    int main() {
      int* out;
      fclose(fopen("ran", "w"));
      cudaMalloc(&out, 32 * sizeof(int));
      for (int i = 1; i <= 2; ++i) fill<<<1, 32>>>(out, 5 * i);
      return cudaFree(out);
    })";
  user.open(user.folder.write("fill.cu", source));
  user.click("Run the program…");
  user.click("Cancel");
  CHECK(!std::filesystem::exists(user.folder.path("ran")));
  user.click("Run the program…");
  user.click("Run it");
  CHECK(std::filesystem::exists(user.folder.path("ran")));
  user.click("launch 2");
  CHECK(user.sum_of("out") == 32 * 10);
}

}  // namespace warploom::test
