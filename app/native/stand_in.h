// `warploom nvcc`: nvcc for a Makefile or for CMake, which builds programs for `warploom exec` to run.
#pragma once

#include "app/native/nvcc.h"
#include "sim/trace/finding.h"

namespace warploom::runtime {

// A folder in the shape of a CUDA toolkit, whose bin/nvcc is the stand-in and whose libraries are all our client.
// It is made in `cache` if it is not there. Throws InputError.
os::Path stand_in_toolkit(const gpu::Toolkit& toolkit, const os::Path& cache);

struct StoodIn {
  os::Process::Ending ending;
  std::vector<Finding> notes;
  Message advice;  // if it failed for a reason that we know more about
};

// Of the architectures that the words name, it builds for the one that a GPU of `architecture` would take.
StoodIn stand_in_for_nvcc(const Words& words, int architecture, const gpu::Toolkit& toolkit, const os::Path& cache,
                          Progress* progress);

}  // namespace warploom::runtime
