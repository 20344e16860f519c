// The slow half of a Session: from what the user has asked for to the run that answers it. Both ends are
// plain data, so the work can go on in the background while the user asks for something else.
#pragma once

#include "app/course/quoting.h"
#include "app/files/opened.h"
#include "app/session/document.h"
#include "app/session/explorer.h"
#include "app/session/problem.h"

namespace warploom::app {

// A document with all that goes with it, as it was on disk at one time.
struct Loaded {
  // `first_launch` is for a bare source that has no draft.
  Loaded(const Document& document, uint64_t most_trace_bytes, std::optional<Draft> first_launch);

  // True once for each change.
  bool has_changed_on_disk() const;

  // The model that was asked for, or else the file's own.
  Profile profile(const std::string& model) const;

  std::shared_ptr<const Scenario> scenario;  // null for a whole program that has no launch to show
  Settings settings;                         // as the file has them
  std::optional<Draft> guess;                // for a bare source
  std::shared_ptr<const Scenario> task;      // that `scenario` is a submission to
  std::vector<Run> recorded;
  Message recording_problem;

  std::shared_ptr<const ProgramTrace> program;
  uint64_t launch = 0;               // that `scenario` is
  std::shared_ptr<const Code> code;  // that it ran

 private:
  void load_file(const Document& document, uint64_t most_trace_bytes);

  std::optional<Opened> opened_;
  mutable std::map<os::Path, std::filesystem::file_time_type> times_;
};

struct Wish {
  Document document;
  uint64_t most_trace_bytes = 0;
  std::string model;
  RunOptions options;
  Selection selection;
  bool looks_beneath = false;
  bool was_shown = false;     // so its settings come from sliders, and not from the command line
  std::vector<Run> measured;  // on a GPU, since the file was opened

  size_t step = 0;
  bool goes_to_step = false;  // and takes its settings and selection
  bool keeps_step_model = true;

  // What is already known. Null to have it worked out again.
  std::shared_ptr<const Loaded> loaded;
  std::shared_ptr<const Quoted> quoted;
};

struct Outcome {
  std::shared_ptr<const Loaded> loaded;
  std::shared_ptr<const Run> run;  // null if there is a problem
  Problem problem;
  Selection selection;
  std::vector<Settings> recorded_settings;  // that have a measurement of the source as it now is

  const TourStep* step = nullptr;
  bool is_at_step = false;  // the step's words are true of this run
  std::shared_ptr<const Quoted> quoted;
};

// Throws InputError if the document cannot be loaded, and Cancelled.
Outcome work_out(const Wish& wish, Runner& runner, Progress& progress);

}  // namespace warploom::app
