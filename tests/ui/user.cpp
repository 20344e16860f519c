#include "tests/ui/user.h"

#include "app/files/trace_file.h"
#include "sim/os/surroundings.h"

namespace warploom::test {
namespace {

// Input gets in only through here. The display's own, as when another test's window opens on top, would upset a click.
void send(const std::function<void(ImGuiIO&)>& events) {
  ImGuiIO& io = ImGui::GetIO();
  io.ConfigDebugIgnoreFocusLoss = true;
  io.SetAppAcceptingEvents(true);
  events(io);
  io.SetAppAcceptingEvents(false);
}

}  // namespace

User::User(const app::Preferences& preferences) {
  if (!os::environment("DISPLAY")) SKIP("there is no display, and no xvfb-run to make one");
  gui.emplace(window_.emplace(preferences.width, preferences.height, false),
              app::Session::Setup{.most_trace_bytes = app::kLargestTrace}, preferences);
  send([](ImGuiIO& io) { io.ClearEventsQueue(); });
}

void User::open_copy(const os::Path& file) {
  copy(file.parent_path(), folder.path(""));
  open(folder.path(file.filename()));
}

void User::open(const os::Path& file) {
  gui->open(file);
  settle();
}

void User::settle() {
  const auto is_busy = [&] { return gui->session.progress() != nullptr; };
  for (int calm = 0; calm < 2; calm = is_busy() || ui::Window::has_input_queued() ? 0 : calm + 1) {
    ui::Window::wait(is_busy() ? 0.5 : 0);
    send([&](ImGuiIO& io) { io.AddMousePosEvent(mouse_.x, mouse_.y); });
    gui->frame();
  }
}

void User::point_at(const std::string& name, float across) {
  CAPTURE(name, gui->session.problem().english(), gui->notice.english());
  REQUIRE(sees(name));
  const ui::Rect area = gui->canvas.landmarks[name];
  mouse_ = {area.x + area.w * across, area.centre().y};
  settle();
}

void User::click(const std::string& name, float across) {
  point_at(name, across);
  for (const bool is_down : {true, false})
    send([&](ImGuiIO& io) { io.AddMouseButtonEvent(ImGuiMouseButton_Left, is_down); });
  settle();
}

void User::press(ImGuiKey key, ImGuiKey modifier) {
  send([&](ImGuiIO& io) {
    if (modifier != ImGuiKey_None) io.AddKeyEvent(modifier, true);
    for (const bool is_down : {true, false}) io.AddKeyEvent(key, is_down);
    if (modifier != ImGuiKey_None) io.AddKeyEvent(modifier, false);
  });
  settle();
}

void User::type(const std::string& text) {
  send([&](ImGuiIO& io) { io.AddInputCharactersUTF8(text.c_str()); });
  settle();
}

void User::enter_path(const os::Path& path) {
  settle();
  type(path);
  press(ImGuiKey_Enter);
  settle();
}

double User::sum_of(const std::string& buffer) const {
  const std::vector<BufferSummary>& buffers = trace_of(run()).buffers;
  const auto found = std::ranges::find(buffers, buffer, &BufferSummary::name);
  REQUIRE(found != buffers.end());
  return found->sum;
}

}  // namespace warploom::test
