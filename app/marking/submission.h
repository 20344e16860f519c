// What one student handed in, and how it takes the model answer's place in a task.
#pragma once

#include "app/scenario/scenario.h"

namespace warploom::app {

inline constexpr uint64_t kLargestSubmission = 1 << 20;

struct Submission {
  std::string student;
  std::string id;    // that a course site gave, if any
  std::string file;  // where it was found, for people to read

  std::string source;                        // which of `files` is marked
  std::map<std::string, std::string> files;  // as text, by the paths that the student gave them
  Message note;                              // such as which other files had the kernel too
  Message problem;                           // why there is nothing to mark
  bool is_unreadable = false;                // through no fault of the student's
};

bool is_header(const os::Path& path);

// A file on disk, with the headers that it includes from beside it. What goes wrong is its `problem`.
Submission read_submission(const os::Path& file);

// The task with a student's source in place of its own. The result holds neither the model answer nor a tile twin.
// Both throw InputError. With this one it can include only the student's files, the task's headers and the toolkit's.
std::shared_ptr<const Scenario> with_submission(const Scenario& task, const Submission& submission);
// For an editor: the files are known by their paths from the task's folder, as are `edits`, which stand in for them.
std::shared_ptr<const Scenario> with_submission(const Scenario& task, const os::Path& file,
                                                const std::map<std::string, std::string>& edits = {});

}  // namespace warploom::app
