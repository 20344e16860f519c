// The whole window: its layout, its toolbar, its keys and its dialogs.
#pragma once

#include "app/ui/panels/file_dialog.h"
#include "app/ui/panels/panels.h"
#include "app/ui/window.h"

namespace warploom::ui {

// The scenarios that come with Warploom, in the order in which to meet them.
std::vector<host::Path> bundled_scenarios();

class Gui {
 public:
  Gui(Window& window, app::Session::Setup setup);

  // Takes in finished work, draws, and does what the user asked.
  void frame();
  // There is something to animate or to wait for.
  bool is_lively() const {
    return playback_.is_playing || session.progress() != nullptr || ImGui::GetIO().WantTextInput;
  }
  bool is_closed() const { return is_closed_; }

  app::Session session;
  Canvas canvas;
  Choices choices;
  bool is_light = false;

 private:
  void lay_out(Rect area);
  void draw_workspace(const View& view, Rect area);
  void draw_problem(Rect& area, const std::string& text, Colour colour);
  void drag_splitter(const Rect& handle, float window_width);
  void handle_keys(const View& view);

  void toolbar(Rect area, const View* view);
  bool drop_down(const Rect& area, const char* id, const std::string& label);
  void open_menu();
  void model_menu();
  void gpu_menu();
  void export_menu();
  void draw_progress(Rect area);
  void draw_help();
  void draw_question();

  // Both ask first, if something could be lost or harmed.
  void leave_file(std::function<void()> then);
  void run_on_gpu();

  struct Question {
    std::string text;
    std::string answer;
    std::function<void()> then;
  };

  Window& window_;
  Playback playback_;
  FileDialog files_;
  std::optional<Question> question_;
  std::function<void()> after_drawing_;  // may throw InputError
  std::string notice_;
  std::string remote_;
  std::vector<std::pair<host::Path, std::string>> titles_;  // of the bundled scenarios
  float busy_seconds_ = 0;
  Rect view_area_;
  float source_share_ = 0.255F;
  float zoom_ = 1;
  bool is_presenting_ = false;
  bool is_closed_ = false;
};

}  // namespace warploom::ui
