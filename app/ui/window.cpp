#include "app/ui/window.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>

#include "app/ui/kit/opengl.h"
#include "sim/core/error.h"
#include "sim/os/surroundings.h"
#include "sim/os/system.h"

namespace warploom::ui {
namespace {

[[noreturn]] void refuse_window(MessageId problem) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  const Message message(
      "desktop.no_window"_id,
      {{"problem", problem}, {"reason", reason != nullptr ? Message::as_is(reason) : "desktop.no_reason"_id}});
  glfwTerminate();
  refuse(message);
}

// A hidden window owns no pixels, and could be no larger than the screen.
void draw_off_screen(int width, int height) {
  GLuint frame = 0;
  GLuint pixels = 0;
  glGenFramebuffers(1, &frame);
  glGenRenderbuffers(1, &pixels);
  glBindRenderbuffer(GL_RENDERBUFFER, pixels);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glBindFramebuffer(GL_FRAMEBUFFER, frame);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
}

// The size that was asked for has been multiplied by the screen's scale, and may now be more than the screen has.
void show_within_screen(GLFWwindow* window) {
  struct {
    int x, y, width, height;
  } room{}, own{};
  struct {
    int left, top, right, bottom;
  } frame{};
  if (GLFWmonitor* screen = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(screen, &room.x, &room.y, &room.width, &room.height);
  glfwGetWindowFrameSize(window, &frame.left, &frame.top, &frame.right, &frame.bottom);
  glfwGetWindowPos(window, &own.x, &own.y);
  glfwGetWindowSize(window, &own.width, &own.height);
  room = {room.x + frame.left, room.y + frame.top, room.width - frame.left - frame.right,
          room.height - frame.top - frame.bottom};
  const bool fits = own.x + own.width <= room.x + room.width && own.y + own.height <= room.y + room.height;
  if (!fits && room.width > 0 && room.height > 0) {
    const int width = std::min(own.width, room.width);
    const int height = std::min(own.height, room.height);
    glfwSetWindowSize(window, width, height);
    glfwSetWindowPos(window, room.x + (room.width - width) / 2, room.y + (room.height - height) / 2);
  }
  glfwShowWindow(window);
}

}  // namespace

Window::Window(int width, int height, bool is_hidden) : is_hidden_(is_hidden), size_(float(width), float(height)) {
  const bool has_display = os::kIsWindows || os::environment("DISPLAY") || os::environment("WAYLAND_DISPLAY");
  if (!has_display && !is_hidden) refuse("desktop.no_display"_id);
#ifdef GLFW_PLATFORM
  // A picture needs no display, since Mesa's EGL can draw with none.
  if (!os::environment("WAYLAND_DISPLAY"))
    glfwInitHint(GLFW_PLATFORM, has_display ? GLFW_PLATFORM_X11 : GLFW_PLATFORM_NULL);
#endif
  if (glfwInit() == GLFW_FALSE) refuse_window("desktop.display_unreached"_id);
  if (!has_display) glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, is_hidden ? GLFW_FALSE : GLFW_TRUE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warploom");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "warploom");
#endif
  window_ = glfwCreateWindow(width, height, "Warploom", nullptr, nullptr);
  if (window_ == nullptr) refuse_window(has_display ? "desktop.no_opengl"_id : "desktop.no_egl"_id);
  if (!is_hidden) show_within_screen(window_);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_ = paths[0];
  });
  if (is_hidden) draw_off_screen(width, height);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // which would keep an idle window drawing
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwDestroyWindow(window_);
#ifndef __SANITIZE_ADDRESS__  // it would unload Mesa, and what Mesa's globals hold would look like a leak
  glfwTerminate();
#endif
}

bool Window::wait(double seconds) {
  const double start = glfwGetTime();
  seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  return glfwGetTime() - start < 0.9 * seconds;  // the timers of Windows can end a little early
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::draw(const std::function<void()>& build) {
  ImGui_ImplGlfw_NewFrame();
  if (is_hidden_) {
    ImGui::GetIO().DisplaySize = size_;
    ImGui::GetIO().DisplayFramebufferScale = {1, 1};
    ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  }
  render(build);
}

void Window::show() { glfwSwapBuffers(window_); }

bool Window::is_asked_to_close() {
  const bool is_asked = glfwWindowShouldClose(window_) != 0;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return is_asked;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

float Window::scale() const {
  return is_hidden_ ? 1 : std::max(ImGui_ImplGlfw_GetContentScaleForWindow(window_), 1.0F);
}

}  // namespace warploom::ui
