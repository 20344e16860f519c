// The whole window: its layout, its toolbar and its keys.
#pragma once

#include "app/session/preferences.h"
#include "app/ui/panels/dialogs.h"
#include "app/ui/panels/file_dialog.h"
#include "app/ui/panels/panels.h"
#include "app/ui/window.h"
#include "sim/os/surroundings.h"

namespace warploom::ui {

class Gui {
 public:
  Gui(Window& window, const app::Session::Setup& setup, app::Preferences remembered);

  // Any file that Warploom opens, a playlist too. Throws InputError.
  void open(const os::Path& path, const os::Path& submission = {}, size_t step = 0);
  void open_exercise(const app::Exercise& exercise);
  // After this frame, and once the user has said what is to become of unsaved work.
  void leave_file(const std::function<void()>& then);
  // Takes in finished work, draws, and does what the user asked.
  void frame();
  // There is something to animate or to wait for.
  bool is_lively() const { return playback_.is_playing || session.progress() != nullptr || after_drawing_; }
  bool offers(ViewKind kind) const;
  bool is_closed() const { return is_closed_; }
  // Unsaved edits are copied as they are made, and a copy that an earlier window left is offered back.
  void keep_edits();
  void offer_recovery();

  app::Session session;
  app::Guide guide;
  Canvas canvas;
  Choices choices;
  app::Preferences preferences;
  os::Path exercises_folder = os::settings_folder() / "exercises";  // for the user's own copies
  Message notice;
  Message editor_notice;  // why edits cannot be run, if they cannot
  bool is_presenting = false;
  bool shows_view_alone = false;

 private:
  // The layout: gui.cpp
  void set_style();
  void lay_out(Rect area);
  void draw_banners(Rect& area, bool has_run);
  bool draw_banner(Rect& area, const Text& text, Colour colour, const Text& action);
  void draw_workspace(const View& view, Rect area);
  void draw_view_tabs(Rect& area);
  void draw_left(const Frame& frame, const View* view, Rect& area);
  void draw_view_on_show(const View& view, const Rect& area);
  std::vector<ViewKind> views_on_offer() const;
  // The chosen one, unless it is not on offer.
  ViewKind view_on_show() const { return offers(choices.view) ? choices.view : ViewKind::overview; }
  void draw_progress(Rect area);

  // What the user can ask for: gui_commands.cpp
  void toolbar(Rect& area, const View* view);
  void open_menu();
  void model_menu();
  void export_menu();
  void display_menu();
  void draw_dialogs();
  void handle_shortcuts();
  void handle_keys(const View& view);
  void choose_file();
  void paste();
  // These ask first, if something could be harmed.
  void run_on_gpu();
  void run_program();

  // Saving, and leaving a file without losing work: gui_saving.cpp
  using Then = std::function<void()>;
  void save(const Then& then = [] {});
  void save_edits(const Then& then = [] {});
  void save_scenario(const Then& then = [] {});

  Window& window_;
  Playback playback_;
  FileDialog files_;
  std::optional<Question> question_;
  std::function<void()> after_drawing_;  // may throw InputError

  bool opens_gallery_ = false;
  float busy_seconds_ = 0;
  Rect view_area_;
  bool is_closed_ = false;
};

}  // namespace warploom::ui
