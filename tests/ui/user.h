// Drives the real window with the mouse and the keys.
#pragma once

#include "app/ui/gui.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {

class User {
 public:
  // Skips the test if there is no display.
  explicit User(const app::Preferences& preferences = {.language = "en"});

  // Works on a copy of the file's folder.
  void open_copy(const os::Path& file);
  void open(const os::Path& file);
  void settle();

  // `across` is from 0 at the left to 1 at the right.
  void point_at(const std::string& name, float across = 0.5F);
  void click(const std::string& name, float across = 0.5F);
  void press(ImGuiKey key, ImGuiKey modifier = ImGuiKey_None);
  void type(const std::string& text);
  // In a file dialog.
  void enter_path(const os::Path& path);

  bool sees(const std::string& name) const { return gui->canvas.landmarks.contains(name); }
  const app::Run& run() const { return gui->session.explorer()->run(); }
  const app::Selection& selection() const { return gui->session.explorer()->selection(); }
  double figure(const std::string& name) const { return gui->session.explorer()->figures().at(name).real; }
  double sum_of(const std::string& buffer) const;

  Folder folder;

 private:
  std::optional<ui::Window> window_;
  ImVec2 mouse_{-1, -1};

 public:
  std::optional<ui::Gui> gui;
};

}  // namespace warploom::test
