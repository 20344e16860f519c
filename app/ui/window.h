// The operating system's window, or a page's canvas, with OpenGL and Dear ImGui set up in it.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "app/ui/kit/rect.h"
#include "sim/os/files.h"

struct GLFWwindow;

namespace warploom::ui {

class Window {
 public:
  // Throws InputError if there is no display or no OpenGL 3.3. A hidden window draws off screen, at exactly its size.
  Window(int width, int height, bool is_hidden);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Sleeps until there is input, a call of wake(), or the time is up. Returns false if it was the time.
  static bool wait(double seconds);
  static void wake();
  // ImGui takes in a burst of input over several frames.
  static bool has_input_queued();

  void draw(const std::function<void()>& build);
  // Part of what was last drawn, as a PNG file. It must come before show().
  static std::string picture(const Rect& area);
  void show();

  // True once for each time that the user asks.
  bool is_asked_to_close();
  std::optional<os::Path> take_dropped_file() { return std::exchange(dropped_, std::nullopt); }
  void set_title(const std::string& title);
  float scale() const;
  static std::string renderer();

 private:
  static void render(const std::function<void()>& build);

  GLFWwindow* window_ = nullptr;
  bool is_hidden_;
  ImVec2 size_;
  std::string title_;
  std::optional<os::Path> dropped_;
};

}  // namespace warploom::ui
