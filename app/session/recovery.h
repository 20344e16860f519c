// Copies of unsaved edits, which outlast a crash or a closed terminal. docs/settings.md says where they are.
#pragma once

#include <chrono>

#include "app/session/document.h"

namespace warploom::app {

class Recovery {
 public:
  struct Copy {
    os::Path file;
    Document document;
  };

  // With no folder, nothing is kept.
  explicit Recovery(os::Path folder);

  // Brings this window's copy up to date, at most a few times a second. With no edits there is none.
  // Throws InputError, once for each change.
  void keep(const Document& document);
  void forget();

  // Of those that other windows left: one of this file if there is any, and otherwise the latest.
  std::optional<Copy> left_behind(const os::Path& opened) const;
  // Makes it this window's own, which goes once its edits are saved or given up.
  void adopt(const Copy& copy);

 private:
  os::Path folder_;
  os::Path own_;
  std::map<std::string, std::string> kept_;
  std::chrono::steady_clock::time_point last_kept_;
};

}  // namespace warploom::app
