// Drives the real window with the mouse and the keys.
#include "app/ui/gui.h"
#include "app/workspace/figures.h"
#include "app/workspace/trace_file.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

// It works on a copy of a bundled scenario.
class User {
 public:
  explicit User(const std::string& scenario) {
    if (!host::environment("DISPLAY")) SKIP("there is no display, and no xvfb-run to make one");
    const host::Path bundled = host::data_folder() / "scenarios" / scenario;
    copy(bundled.parent_path(), folder.path());
    gui.emplace(window_.emplace(1600, 900, false), app::Session::Setup{.most_trace_bytes = app::kLargestTrace});
    gui->session.open(folder.path() / bundled.filename());
    settle();
  }

  void settle() {
    for (int calm = 0; calm < 3; calm = gui->session.progress() != nullptr ? 0 : calm + 1) {
      ui::Window::wait(gui->session.progress() != nullptr ? 0.02 : 0);
      if (mouse_) ImGui::GetIO().AddMousePosEvent(mouse_->x, mouse_->y);
      gui->frame();
    }
  }

  // `across` is from 0 at the left to 1 at the right.
  void click(const std::string& name, float across = 0.5F) {
    CAPTURE(name);
    REQUIRE(sees(name));
    const ui::Rect area = gui->canvas.landmarks[name];
    mouse_ = {area.x + area.w * across, area.centre().y};
    settle();
    for (const bool is_down : {true, false}) {
      ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, is_down);
      settle();
    }
  }

  void press(ImGuiKey key) {
    for (const bool is_down : {true, false}) ImGui::GetIO().AddKeyEvent(key, is_down);
    settle();
  }

  void type(const std::string& text) {
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    settle();
  }

  bool sees(const std::string& name) const { return gui->canvas.landmarks.contains(name); }
  const app::Selection& selection() const { return gui->session.explorer()->selection(); }
  double figure(const std::string& name) const { return app::figures_of(gui->session.explorer()->run()).at(name).real; }

  host::ScratchFolder folder;

 private:
  std::optional<ui::Window> window_;
  std::optional<ImVec2> mouse_;

 public:
  std::optional<ui::Gui> gui;
};

}  // namespace

TEST_CASE("A slider runs the kernel again, and a recording is shown only at its own settings") {
  User user("03_strided_read/strided_read.toml");
  CHECK(user.figure("global_load_sectors") == 64);
  user.click("slider stride", 0.75F);
  CHECK(user.figure("global_load_sectors") == 256);
  CHECK(user.figure("measured.global_load_sectors") == 256);
  user.click("slider n", 0.52F);
  CHECK(user.sees("no recording"));
  user.click("nearest recording");
  CHECK(user.sees("recording"));
  CHECK(user.figure("warps") == 8);
}

TEST_CASE("Selecting a warp, a line or a tile selects it everywhere") {
  User user("01_vector_add/vector_add.toml");
  user.click("measured block 2 warp 1");
  CHECK((user.selection().block == 2 && user.selection().warp == 1 && user.selection().tile_block == 2));
  user.click("vector_add.cu line 6");
  CHECK(user.selection().line == 6);
  user.press(ImGuiKey_RightArrow);
  CHECK(user.selection().line == 7);
  user.press(ImGuiKey_LeftArrow);
  CHECK(user.selection().line == 6);
  user.click("tile 3");
  CHECK((user.selection().block == 3 && user.selection().warp == 0));
  CHECK(user.gui->session.explorer()->lanes_on_tile(3, 0) == 0xff);
  CHECK(user.gui->session.explorer()->lanes_on_tile(2, 0) == 0);
}

TEST_CASE("A broken edit leaves the last result up, and is not lost unasked") {
  User user("02_divergence/divergence.toml");
  user.click("Edit");
  user.click("editor");
  user.type("oops");
  CHECK_THAT(user.gui->session.problem(), ContainsSubstring("divergence.cu:"));
  CHECK(user.figure("warps") == 8);
  user.click("open");
  user.click("Coalescing: a strided read");
  user.click("Cancel");
  user.click("Save");
  CHECK_THAT(host::read_file(user.folder.path() / "divergence.cu", 1 << 20), ContainsSubstring("oops"));
}

TEST_CASE("Every view draws, and can be exported as a picture") {
  User user("01_vector_add/vector_add.toml");
  for (size_t i = 0; i < ui::kViews.size(); ++i) {
    user.press(ImGuiKey(ImGuiKey_1 + i));
    CHECK(user.gui->choices.view == ui::kViews[i].name);
  }
  user.click("export");
  user.click("This view, as a picture…");
  user.type(user.folder.path() / "view.png");
  user.press(ImGuiKey_Enter);
  CHECK(host::read_file(user.folder.path() / "view.png", 1 << 24).starts_with("\x89PNG"));
}

}  // namespace warploom::test
