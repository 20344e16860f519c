// The commands for teachers. docs/teaching.md describes them. Each returns an exit status.
#pragma once

#include "app/course/quoting.h"
#include "app/files/opened.h"
#include "app/terminal/request.h"

namespace warploom::app {

// A scenario with its recording, ready to be run at any of its cases.
class OpenLesson {
 public:
  OpenLesson(const Request& request, const os::Path& path, Progress* progress);

  const Opened& opened() const { return opened_; }
  const Scenario& scenario() const { return *opened_.scenario; }
  const CaseRunner& cases() const { return cases_; }
  // Saves compiling what the recording already holds.
  void use_recorded_code();

 private:
  Opened opened_;
  Runner runner_;
  std::vector<Run> recorded_;
  CaseRunner cases_;
};

struct ExportWish {
  std::vector<os::Path> files;
  bool with_pictures = true;
  os::Path site;  // empty for a handout
  bool precompiles = true;
};

int export_command(Request& request, const ExportWish& wish);

}  // namespace warploom::app
