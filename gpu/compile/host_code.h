// Takes the host's part out of a CUDA source, so that NVRTC can compile the kernels of a whole program.
#pragma once

#include <optional>
#include <set>

#include "gpu/compile/compiler.h"

namespace warploom::gpu {

// What is cut is blanked, so lines keep their numbers. No kernel is ever cut.
class DeviceCode {
 public:
  // Cuts the host's functions, member functions and variables.
  explicit DeviceCode(std::vector<SourceFile> files);

  const std::vector<SourceFile>& files() const { return files_; }

  // Types, constants and the like may serve either side. This cuts those that the compiler has found fault with, and
  // says whether there were any.
  bool cut_at(const std::vector<Remark>& errors);

  // If the device needs something that was cut so, the error that it was cut for.
  std::optional<Remark> cause_of(const std::vector<Remark>& errors) const;

 private:
  struct Cut {
    std::string text;
    Remark error;
  };

  std::vector<SourceFile> files_;
  std::set<std::string, std::less<>> device_words_;  // __device__ and its kin, and the macros that stand for them
  std::vector<Cut> cuts_;
};

}  // namespace warploom::gpu
