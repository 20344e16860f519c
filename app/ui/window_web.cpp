// The Window as a page's canvas. window_web.js gathers the browser's events, and here they are told to ImGui.
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <nlohmann/json.hpp>

#include "app/ui/window.h"
#include "sim/os/browser.h"

namespace warploom::ui {

extern "C" {
void js_open_canvas();
bool js_has_events();
char* js_take_events();
void js_set_title(const char* title);
void js_set_cursor(const char* css_name);
void js_copy(const char* text);
void js_place_typing(bool is_typing, float x, float y);
}

namespace {

bool is_woken = false;
std::string last_pasted;  // a page may read the clipboard only as the user pastes

ImGuiKey key_named(const std::string& name) {
  for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
    if (name == ImGui::GetKeyName(ImGuiKey(key))) return ImGuiKey(key);
  }
  return ImGuiKey_None;
}

const char* css_name_of(ImGuiMouseCursor cursor) {
  switch (cursor) {
    case ImGuiMouseCursor_TextInput: return "text";
    case ImGuiMouseCursor_ResizeEW: return "ew-resize";
    case ImGuiMouseCursor_Hand: return "pointer";
    default: return "default";
  }
}

void tell_imgui(const nlohmann::json& event) {
  ImGuiIO& io = ImGui::GetIO();
  if (event.contains("ctrl")) {
    io.AddKeyEvent(ImGuiMod_Ctrl, event["ctrl"]);
    io.AddKeyEvent(ImGuiMod_Shift, event["shift"]);
    io.AddKeyEvent(ImGuiMod_Alt, event["alt"]);
  }
  if (event.contains("x")) io.AddMousePosEvent(event["x"], event["y"]);
  if (event.contains("button")) io.AddMouseButtonEvent(event["button"], event["down"]);
  if (event.contains("notches")) io.AddMouseWheelEvent(event["notches"][0], event["notches"][1]);
  if (event.contains("pasted")) last_pasted = event["pasted"];
  if (event.contains("key")) io.AddKeyEvent(key_named(event["key"]), event["down"]);
  if (event.contains("typed")) io.AddInputCharactersUTF8(event["typed"].get<std::string>().c_str());
  if (event.contains("focused")) io.AddFocusEvent(event["focused"]);
}

}  // namespace

// The page decides its size.
Window::Window(int /*width*/, int /*height*/, bool is_hidden) : is_hidden_(is_hidden) {
  js_open_canvas();
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // which would keep an idle page drawing
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_GetClipboardTextFn = [](ImGuiContext*) { return last_pasted.c_str(); };
  platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) { js_copy(text); };
  platform.Platform_SetImeDataFn = [](ImGuiContext*, ImGuiViewport*, ImGuiPlatformImeData* caret) {
    js_place_typing(caret->WantTextInput, caret->InputPos.x, caret->InputPos.y);
  };
  ImGui_ImplOpenGL3_Init("#version 300 es");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

// A page never sleeps: it is asked at each of the screen's frames whether it has anything to draw.
bool Window::wait(double /*seconds*/) { return std::exchange(is_woken, false) || js_has_events(); }

void Window::wake() { is_woken = true; }

void Window::draw(const std::function<void()>& build) {
  const auto news = nlohmann::json::parse(os::text_from_script(js_take_events()));
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {news["width"], news["height"]};
  io.DisplayFramebufferScale = {news["density"], news["density"]};
  io.DeltaTime = news["seconds"];
  for (const nlohmann::json& event : news["events"]) {
    tell_imgui(event);
    if (event.contains("dropped")) dropped_ = event["dropped"].get<std::string>();
  }
  render(build);
  js_set_cursor(css_name_of(ImGui::GetMouseCursor()));
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) js_set_title(title.c_str());
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): a desktop's window needs itself for these
bool Window::is_asked_to_close() { return false; }  // a tab just goes, so unsaved edits are kept as they are made

float Window::scale() const { return 1; }  // a page's units follow the screen's density by themselves
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace warploom::ui
