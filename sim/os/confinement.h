// Keeps a process from all files but some. Linux itself enforces this (it is called Landlock), on every file that is
// opened and by whatever name or link. It needs no privileges, passes to children, and cannot be undone.
#pragma once

#include <vector>

#include "sim/os/descriptor.h"
#include "sim/os/files.h"

namespace warploom::os {

class Confinement {
 public:
  // A folder stands for all that is in it, and what may be read may be run. Throws InputError if Linux lacks Landlock.
  explicit Confinement(const std::vector<Path>& readable, const Path& writable = {});

  // Holds this thread to it from now on, or returns false. It may be called between fork and exec.
  bool enter() const;

 private:
  Descriptor rules_;
};

// The files of the C and C++ libraries, which a program needs in order to start.
std::vector<Path> standard_libraries();

}  // namespace warploom::os
