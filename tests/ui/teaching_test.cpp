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
  user.click("choice 3");
  CHECK((user.sees("You were right") && !user.sees("veil")));
  user.click("Next");
  user.click("Next");
  user.click("choice 0");
  CHECK(user.sees("Not quite"));
  CHECK((user.gui->choices.view == app::ViewKind::mapping && user.selection().block == 3));
  user.click("slider grid", 1);
  CHECK(user.figure("blocks") == 16);
  user.click("Return");
  CHECK(user.figure("blocks") == 4);
  user.click("Lessons");
  user.click("lesson 4");
  CHECK(user.gui->session.document().path == lesson(4));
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
