// Works out whose files are whose, so that every student gets exactly one row.
#pragma once

#include "app/marking/choice.h"

namespace warploom::app {

class Roster {
 public:
  Roster(SourceWanted wanted, uint64_t most_bytes) : wanted_(std::move(wanted)), most_bytes_(most_bytes) {}

  // A student's file, or a folder or an archive of many students' files. Throws InputError if one of the last two
  // cannot be read or has no student's work.
  void add(const os::Path& path);
  void add_class(const os::Path& top, const std::vector<HandedFile>& files);
  // Files, folders and archives that are all one student's.
  void add_one_student(const std::vector<os::Path>& paths);

  std::vector<Submission> submissions;
  std::vector<std::string> strays;  // files that are no student's

 private:
  SourceWanted wanted_;
  uint64_t most_bytes_;
};

}  // namespace warploom::app
