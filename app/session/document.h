// The file that the window has open, with the user's unsaved changes to it and to the files that it names.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "app/guess/draft.h"
#include "sim/core/message.h"
#include "sim/os/files.h"

namespace warploom::app {

struct ProgramTrace;

// Everything here throws InputError.
struct Document {
  // It has no file until it is saved.
  static Document from_clipboard(std::string_view text);

  bool is_source() const;
  bool has_changes() const { return !edits.empty() || draft; }
  void set_draft(Draft changed);
  // A bare source's launch, as far as its text tells.
  Draft guess() const;

  // The file to load, and the texts that stand in for files on disk.
  os::Path path_to_load() const;
  std::map<std::string, std::string> stand_ins() const;
  std::string source_text() const;

  // `before` is the text that the editor had.
  void edit(const std::string& file, const std::string& before, const std::string& text);
  // An edited file that something else has changed meanwhile.
  std::optional<std::string> file_changed_elsewhere() const;
  // Each file keeps its encoding and line ends, and the message names any that could not. Refuses a file that was
  // changed elsewhere.
  Message save_edits();
  // Writes a source's launch as a scenario, and a pasted source beside it.
  void save_scenario(const os::Path& scenario, Draft launch);

  os::Path path;
  std::map<std::string, std::string> edits;
  std::map<std::string, std::string> originals;  // what each edited file said when its editing began
  std::optional<Draft> draft;                    // a bare source's launch, once it is more than our guess
  std::string kernel;                            // that our guess is for; empty if the user has chosen none
  std::string clipboard;                         // as it was pasted, with its host code
  bool is_pasted = false;
  bool is_wrapped = false;  // its kernel's parameters follow the draft
  os::Path submission;      // for a task: the student's file, in place of its starter

  std::shared_ptr<const ProgramTrace> program;  // once a source has been run as a whole
  bool is_program_stale = false;
  uint64_t launch = 0;  // of the whole program, to show in place of the file's own
};

}  // namespace warploom::app
