// Chooses which of a student's files to mark, and finds its headers among the rest.
#pragma once

#include "app/marking/download.h"
#include "app/marking/submission.h"

namespace warploom::app {

struct Pile {
  using Files = std::vector<std::pair<os::Path, const HandedFile*>>;  // by the names that the student gave them

  std::string student;
  std::string id;
  Files files;
  Files shared;  // headers that could be anybody's, and so are found only by their exact paths
};

// What tells the file to mark from a student's other files.
struct SourceWanted {
  std::string kernel;   // its name; empty for a whole program
  std::string starter;  // its text, which a student may hand back unchanged
};

// If there is none, the submission's `problem` says why.
Submission choose_source(const Pile& pile, const SourceWanted& wanted);

}  // namespace warploom::app
